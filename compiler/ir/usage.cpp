#include "compiler/ir/usage.hpp"

#include <algorithm>
#include <utility>

namespace neurula::ir {
namespace {

/// Past this many passes every gene is taken to matter, which keeps the time linear on any genome.
constexpr int kMaxPasses = 64;

bool raise(bool& flag) { return !std::exchange(flag, true); }

}  // namespace

Usage::Usage(const Genome& genome, const Facts& facts, Observed observed)
    : facts_(facts), stateObserved_(observed == Observed::State) {
  std::vector<uint32_t> undecided;
  undecided.reserve(genome.size());
  for (uint32_t index = genome.size(); index-- > 0;) {
    if (facts.expressedIn(index) == 0) continue;
    undecided.push_back(index);
    if (genome.model() == Model::Embryo) continue;
    for (const auto& [op, operand] : genome[index].commands) {
      if (op == Op::ModUp || op == Op::ModDown) flags_[operand].modulated = true;
      if (op == Op::Dfn && operand != kDefaultTransmitter) switchesTransmitter_ = true;
      if (op == Op::ModUp || op == Op::ModDown) transmitterRead_ |= isPlastic(operand);
    }
  }

  bool changed = true;
  for (int pass = 0; changed; ++pass) {
    changed = false;
    std::erase_if(undecided, [&](uint32_t index) {
      const Gene gene = genome[index];
      const bool live = pass == kMaxPasses ||
                        std::ranges::any_of(gene.commands, [&](Item command) { return matters(command); });
      if (live) changed |= note(gene);
      return live;
    });
  }
}

bool Usage::note(Gene gene) {
  bool changed = false;
  for (const auto& [op, operand] : gene.atoms) {
    if (info(op).role == Role::TypeGuard || !operand.is(kLevels)) continue;
    changed |= raise(flags_[operand].read);
    transmitterRead_ |= operand.is(Kind::Transmitter);
    activationRead_ |= operand.is(Kind::Transmitter) || operand == kActivation;
  }
  for (const auto& [op, operand] : gene.commands) {
    if (!followsGradient(op) || operand.is(Kind::Axis) || !matters({op, operand})) continue;
    changed |= raise(flags_[operand].read);
    if (op == Op::Gra) changed |= raise(activationRead_);  // Only an axon can reach an actuator.
  }
  return changed;
}

bool Usage::isPlastic(Operand transmitter) const {
  const Flags flags = flags_.get(transmitter);
  return flags.modulated && facts_.exists(transmitter) && (flags.read || stateObserved_);
}

bool Usage::matters(Item command) const {
  switch (command.op) {
    case Op::Spl:
    case Op::Die: return true;
    case Op::Mov:
    case Op::MovAway:
    case Op::GraAway: return facts_.exists(command.operand);
    case Op::Aim:
    case Op::AimAway: return facts_.canDivide() && facts_.exists(command.operand);
    case Op::Abs: return facts_.exists(command.operand) && isRead(command.operand);
    case Op::Gdr:
    case Op::Gra: return facts_.canWire(command.operand);
    case Op::Prd: return isRead(command.operand);
    case Op::Ext:
    case Op::Inh: return facts_.excitable() && (activationRead_ || stateObserved_);
    case Op::ModUp:
    case Op::ModDown:
    case Op::Rlx: return command.operand.is(Kind::Exponent) || isPlastic(command.operand);
    case Op::Dfn: return facts_.excitable() && switchesTransmitter_ && transmitterRead_;
    default: return false;
  }
}

}  // namespace neurula::ir
