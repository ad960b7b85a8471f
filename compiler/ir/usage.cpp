#include "compiler/ir/usage.hpp"

#include <algorithm>
#include <utility>

#include "support/assert.hpp"

namespace neurula::ir {
namespace {

/// Past this many passes every gene is taken to matter, which keeps the time linear on any genome.
constexpr int kMaxPassesOfUsage = 64;

/// Sets the flag, and returns whether it was clear.
bool setFlag(bool& flag) { return !std::exchange(flag, true); }

}  // namespace

Usage::Usage(const Genome& genome, const Facts& facts, Observed observed)
    : facts_(facts),
      activationRead_(observed == Observed::State),
      allWeightsRead_(observed == Observed::State) {
  NEURULA_ASSERT(facts.model() == genome.model());
  std::vector<uint32_t> undecided;
  undecided.reserve(genome.size());
  for (uint32_t index = genome.size(); index-- > 0;) {
    if (facts.expressedIn(index) == 0) continue;
    undecided.push_back(index);
    for (const auto& [op, operand, range] : genome[index].commands) {
      const Effect effect = info(op, genome.model()).effect;
      switchesTransmitter_ |= effect == Effect::SwitchTransmitter && operand != kDefaultTransmitter;
      if (effect != Effect::Strengthen && effect != Effect::Weaken) continue;
      flags_[operand].modulated = true;
      anyWeightChanges_ |= facts.exists(operand);
    }
  }

  bool changed = true;
  for (int pass = 0; changed; ++pass) {
    changed = false;
    std::erase_if(undecided, [&](uint32_t index) {
      const Gene gene = genome[index];
      const bool live = pass == kMaxPassesOfUsage ||
                        std::ranges::any_of(gene.commands, [&](Item command) { return matters(command); });
      if (live) changed |= markReads(gene);
      return live;
    });
  }
}

bool Usage::markReads(Gene gene) {
  bool changed = false;
  for (const auto& [op, operand, range] : gene.atoms) {
    if (operand.is(Kind::Receptor)) {
      changed |= setFlag(allWeightsRead_);
      if (operand.source().is(kNeuronTypes)) changed |= setFlag(activationRead_);
    } else if (info(op).role != Role::TypeGuard && operand.is(kLevels)) {
      changed |= setFlag(flags_[operand].read);
      transmitterRead_ |= operand.is(Kind::Transmitter);
      activationRead_ |= operand.is(Kind::Transmitter) || operand == kActivation;
    }
  }
  for (const Item command : gene.commands) {
    const Operation& operation = info(command.op, facts_.model());
    if (operation.operandUse() != OperandUse::Follows || !command.operand.is(kLevels) || !matters(command))
      continue;
    changed |= setFlag(flags_[command.operand].read);
    // Only an axon can reach an actuator.
    if (operation.effect == Effect::GrowAxon) changed |= setFlag(activationRead_);
  }
  return changed;
}

bool Usage::isPlastic(Operand transmitter) const {
  const Flags flags = flags_.get(transmitter);
  return flags.modulated && facts_.exists(transmitter) && (flags.read || allWeightsRead_);
}

bool Usage::matters(Item command) const {
  const Operand operand = command.operand;
  switch (info(command.op, facts_.model()).effect) {
    case Effect::Divide:
    case Effect::Die:
    case Effect::TuneLearning: return true;
    case Effect::Move:
    case Effect::SteerAxon: return facts_.exists(operand);
    case Effect::AimDivision: return facts_.canDivide() && facts_.exists(operand);
    case Effect::GrowDendrite:
    case Effect::GrowAxon: return facts_.canWire(operand);
    case Effect::Produce: return isRead(operand);
    case Effect::Give: return facts_.canDivide() && isRead(operand);
    case Effect::Absorb: return facts_.exists(operand) && isRead(operand);
    case Effect::Excite:
    case Effect::Inhibit: return command.gain() > 0 && facts_.excitable() && activationRead_;
    case Effect::Strengthen:
    case Effect::Weaken:
    case Effect::Relax: return isPlastic(operand);
    case Effect::SwitchTransmitter:
      // The transmitter also selects which of a synapse's weights is used.
      return facts_.excitable() && switchesTransmitter_ &&
             (transmitterRead_ || (anyWeightChanges_ && allWeightsRead_));
    case Effect::None: break;
  }
  return false;
}

}  // namespace neurula::ir
