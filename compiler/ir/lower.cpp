// Turns a lattice genome into straight-line code with no branches, so that every neuron runs the same
// instructions and an engine can put neurons in the lanes of a vector.
#include <algorithm>
#include <stdexcept>
#include <utility>

#include "compiler/ir/lower_condition.hpp"
#include "compiler/ir/program.hpp"

namespace neurula::ir {
namespace {

using Value = KernelBuilder::Value;

class Lowering {
 public:
  Lowering(const Genome& genome, Exposure exposure)
      : genome_(genome),
        exposure_(exposure),
        facts_(genome),
        builder_(genome.items().size() + 16),
        activation_(builder_.state()),
        transmitter_(builder_.state()),
        isNeuron_(builder_.input()),
        proteinKept_(builder_.input(false)),
        restingKept_(builder_.input(false)),
        stimulatedKept_(builder_.input(false)),
        zero_(builder_.constant(0)),
        nextTransmitter_(transmitter_) {}

  Program run() && {
    declareSubstrates();
    for (uint32_t index = 0; index < genome_.size(); ++index) {
      const Value c = condition(genome_[index]);
      if (exposure_ == Exposure::Genes) program_.geneValues.push_back(builder_.expose(c));
      for (const Item& command : genome_[index].commands) lowerCommand(command, index, c);
    }
    exposeChances();
    listPeers();
    exposeGifts();
    exposeSums();
    updateState();
    markLateBirths();
    program_.kernel = std::move(builder_).finish();
    return std::move(program_);
  }

 private:
  /// A substrate's part in the kernel. `Value::None` is a row that is not needed, or a sum with no terms.
  struct Slot {
    Operand substrate;
    uint32_t index = 0;  ///< In the program's list for its kind.
    uint32_t field = Program::kAbsent;
    Value level{}, membership{}, receptor{};       // Inputs.
    Value made{}, given{}, up{}, down{}, relax{};  // Sums.
  };

  /// One use of a command that acts by chance.
  struct Occurrence {
    Item command;
    std::vector<Program::Chance>* list;  ///< The program's list that it belongs in.
    uint32_t order;
    Value chance;
    uint32_t gene;
  };

  Slot& slot(Operand substrate) {
    NEURULA_ASSERT(slotNumbers_.get(substrate) != 0);
    return slots_[slotNumbers_.get(substrate) - 1];
  }

  void declare(Operand substrate) {
    uint16_t& number = slotNumbers_[substrate];
    if (number != 0) return;
    Slot& added = slots_.emplace_back(Slot{substrate});
    number = static_cast<uint16_t>(slots_.size());
    if (substrate.is(kNeuronTypes)) {
      added.index = program_.types.size();
      program_.types.push_back({substrate, facts_.contextsOf(substrate)});
    } else if (substrate.is(Kind::Transmitter)) {
      added.index = program_.transmitters.size();
      program_.transmitters.push_back({substrate});
    } else if (substrate.is(Kind::InternalProtein)) {
      added.index = program_.proteins.size();
      added.level = builder_.state();
      program_.proteins.push_back({substrate, builder_.expose(added.level)});
    }
  }

  void declareSubstrates() {
    constexpr size_t kTypicalCount = 8;
    slots_.reserve(3 * kTypicalCount);
    program_.types.reserve(kTypicalCount);
    program_.fields.reserve(kTypicalCount);
    program_.transmitters.reserve(kTypicalCount);
    occurrences_.reserve(genome_.size());
    declare(kStem);
    declare(kDefaultTransmitter);
    for (const Item item : genome_.items())
      if (item.operand.is(kReadable)) declare(item.operand.substrate());
    if (slotNumbers_.get(kActivation) != 0) slot(kActivation).level = activation_;
  }

  uint32_t fieldOf(Slot& spatial) {
    NEURULA_ASSERT(spatial.substrate.is(kFields));
    if (spatial.field == Program::kAbsent) {
      spatial.field = program_.fields.size();
      program_.fields.push_back({spatial.substrate});
      if (spatial.substrate.is(kNeuronTypes)) program_.types[spatial.index].field = spatial.field;
    }
    return spatial.field;
  }

  Value receptor(Operand source) {
    Slot& heard = slot(source);
    if (heard.receptor == Value::None) {
      heard.receptor = builder_.input();
      program_.receptors.push_back({source, source.is(kNeuronTypes) ? heard.index : Program::kAbsent,
                                    builder_.expose(heard.receptor)});
    }
    return heard.receptor;
  }

  Value level(Operand operand) {
    if (operand.is(Kind::Receptor)) return receptor(operand.source());
    if (operand.is(Kind::Number)) return builder_.constant(operand.value());
    Slot& read = slot(operand);
    if (read.level == Value::None) {
      read.level = builder_.input(/*flushed=*/operand != kBodyAxis);
      Row& row = operand.is(kFields) ? program_.fields[fieldOf(read)].level
                                     : program_.transmitters[read.index].level;
      row = builder_.expose(read.level);
    }
    return read.level;
  }

  Value membership(Operand type) {
    if (!type.is(kNeuronTypes)) return zero_;
    Slot& tested = slot(type);
    if (tested.membership == Value::None) {
      tested.membership = builder_.input();
      program_.types[tested.index].membership = builder_.expose(tested.membership);
    }
    return tested.membership;
  }

  /// `item` must be one of the genome's own.
  Value parameter(const Item& item, Op op) {
    Program::Parameter& added =
        program_.parameters.emplace_back(Program::Parameter{genome_.indexOf(item), op});
    const Value value = builder_.parameter(added.valueIn(genome_));
    added.row = builder_.expose(value);
    return value;
  }

  Value condition(Gene gene) {
    const auto read = [&](const Item& atom) {
      if (info(atom.op).role == Role::TypeGuard) return membership(atom.operand);
      if (exposure_ == Exposure::Numbers && atom.operand.is(Kind::Number)) return parameter(atom, atom.op);
      const Value value = level(atom.operand);
      if (info(atom.op).role == Role::Arithmetic && atom.operand.is(kFields))
        program_.fields[slot(atom.operand).field].presenceOnly = false;
      return value;
    };
    return lowerCondition(gene, builder_, read);
  }

  void accumulate(Value& sum, Value term) {
    sum = sum == Value::None ? term : builder_.apply(Primitive::Add, sum, term);
  }
  Value orZero(Value sum) const { return sum == Value::None ? zero_ : sum; }

  void lowerDrive(const Item& command, Value c) {
    if (exposure_ == Exposure::Numbers) {
      accumulate(excite_, builder_.apply(Primitive::Multiply, c, parameter(command, Op::Ext)));
      accumulate(inhibit_, builder_.apply(Primitive::Multiply, c, parameter(command, Op::Inh)));
      return;
    }
    const float gain = command.gain();
    accumulate(command.op == Op::Ext ? excite_ : inhibit_,
               gain == 1 ? c : builder_.apply(Primitive::Multiply, c, builder_.constant(gain)));
  }

  void lowerCommand(const Item& command, uint32_t gene, Value c) {
    const auto addChance = [&](std::vector<Program::Chance>& list) {
      occurrences_.push_back({command, &list, static_cast<uint32_t>(occurrences_.size()), c, gene});
    };
    switch (info(command.op).effect) {
      case Effect::None: break;
      case Effect::Produce: accumulate(slot(command.operand).made, c); break;
      case Effect::Give: accumulate(slot(command.operand).given, c); break;
      case Effect::Excite:
      case Effect::Inhibit: lowerDrive(command, c); break;
      case Effect::Strengthen: accumulate(slot(command.operand).up, c); break;
      case Effect::Weaken: accumulate(slot(command.operand).down, c); break;
      case Effect::Relax: accumulate(slot(command.operand).relax, c); break;
      case Effect::SwitchTransmitter:
        nextTransmitter_ = builder_.apply(Primitive::Replace, nextTransmitter_, c,
                                          builder_.constant(static_cast<float>(slot(command.operand).index)));
        break;
      case Effect::Divide: addChance(program_.births); break;
      case Effect::GrowDendrite:
      case Effect::GrowAxon: addChance(program_.cones); break;
      case Effect::Move:
      case Effect::Die: addChance(program_.fates); break;
      case Effect::Absorb:
      case Effect::TuneLearning:
      case Effect::AimDivision:
      case Effect::SteerAxon: throw std::logic_error("the lattice has no lowering for " + spell(command));
    }
  }

  /// Groups the occurrences by command.
  void exposeChances() {
    std::ranges::sort(occurrences_, {}, [](const Occurrence& o) { return std::pair(o.command, o.order); });
    program_.occurrences.reserve(occurrences_.size());
    program_.cones.reserve(occurrences_.size());
    for (const Occurrence& occurrence : occurrences_) {
      NEURULA_ASSERT(info(occurrence.command.op).chanceNumber != 0);
      std::vector<Program::Chance>& chances = *occurrence.list;
      if (chances.empty() || chances.back().command != occurrence.command) {
        chances.push_back({.command = occurrence.command,
                           .target = targetOf(occurrence.command),
                           .firstOccurrence = static_cast<uint32_t>(program_.occurrences.size())});
      }
      chances.back().expressedIn |= facts_.expressedIn(occurrence.gene);
      ++chances.back().occurrenceCount;
      program_.occurrences.push_back(builder_.expose(occurrence.chance));
      if (!program_.geneValues.empty()) program_.occurrenceGenes.push_back(occurrence.gene);
    }
  }

  /// Finds the cones that differ only in their ranges. The cones and the occurrences are both sorted by
  /// command.
  void listPeers() {
    const auto withoutRange = [](const auto& each) { return Item{each.command.op, each.command.operand}; };
    for (auto cone = program_.cones.begin(); cone != program_.cones.end();) {
      const Item command = withoutRange(*cone);
      const auto kinds = std::ranges::equal_range(cone, program_.cones.end(), command, {}, withoutRange);
      cone = kinds.end();
      if (kinds.size() == 1) continue;
      const auto uses = std::ranges::equal_range(occurrences_, command, {}, withoutRange);
      std::ranges::sort(uses, {}, &Occurrence::order);
      for (Program::Chance& kind : kinds) {
        kind.firstPeer = program_.peers.size();
        kind.peerCount = uses.size();
      }
      for (const Occurrence& use : uses)
        program_.peers.push_back({builder_.expose(use.chance), use.command.range});
    }
  }

  // A gift is kept as state, because births come only after every neuron has run the kernel.
  void exposeGifts() {
    for (const Slot& each : slots_) {
      if (each.given == Value::None) continue;
      const Value gift = builder_.state();
      program_.proteins[each.index].gift = builder_.expose(gift);
      builder_.update(gift, builder_.apply(Primitive::Min, each.given, builder_.constant(1)));
    }
  }

  uint32_t targetOf(Item command) {
    if (command.operand.is(Kind::None)) return Program::kAbsent;
    Slot& target = slot(command.operand);
    return info(command.op).operandUse() == OperandUse::Follows ? fieldOf(target) : target.index;
  }

  void exposeSums() {
    for (const Slot& each : slots_) {
      if (each.made != Value::None && each.field != Program::kAbsent)
        program_.fields[each.field].made =
            builder_.expose(builder_.apply(Primitive::IfAny, each.made, isNeuron_));
      if (each.up == Value::None && each.down == Value::None) continue;
      Program::Transmitter& plastic = program_.transmitters[each.index];
      plastic.change =
          builder_.expose(builder_.apply(Primitive::Subtract, orZero(each.up), orZero(each.down)));
      plastic.relax = builder_.expose(orZero(each.relax));
    }
  }

  /// Writes the next transmitter, internal proteins and activation. No gene may be lowered after this.
  void updateState() {
    if (nextTransmitter_ != transmitter_) builder_.update(transmitter_, nextTransmitter_);
    for (const Slot& each : slots_)
      if (each.substrate.is(Kind::InternalProtein) && (each.made != Value::None || each.given != Value::None))
        builder_.update(each.level,
                        builder_.apply(Primitive::Settle, orZero(each.made), each.level, proteinKept_));
    if (excite_ == Value::None) return;

    Value stimulus = excite_;
    if (inhibit_ != Value::None) accumulate(stimulus, inhibit_);
    const Value kept = builder_.apply(Primitive::Replace, restingKept_, stimulus, stimulatedKept_);
    const Value drive = builder_.apply(Primitive::Subtract, excite_, orZero(inhibit_));
    builder_.update(activation_, builder_.apply(Primitive::Settle, drive, activation_, kept));
  }

  /// Finds the types that are `bornLate`.
  void markLateBirths() {
    Contexts lateMothers = kMature;
    for (Contexts before = 0; before != lateMothers;) {
      before = lateMothers;
      for (const Program::Chance& birth : program_.births) {
        if ((birth.expressedIn & lateMothers) == 0) continue;
        program_.types[birth.target].bornLate = true;
        lateMothers |= program_.types[birth.target].contexts;
      }
    }
  }

  const Genome& genome_;
  Exposure exposure_;
  Facts facts_;
  KernelBuilder builder_;
  // In the order of the program's fixed rows.
  Value activation_, transmitter_, isNeuron_, proteinKept_, restingKept_, stimulatedKept_;
  Value zero_, nextTransmitter_;
  Value excite_{}, inhibit_{};
  SubstrateMap<uint16_t> slotNumbers_;  ///< Positions in `slots_`, from 1.
  std::vector<Slot> slots_;
  std::vector<Occurrence> occurrences_;
  Program program_;
};

}  // namespace

Program lower(const Genome& genome, Exposure exposure) {
  NEURULA_ASSERT(genome.model() == Model::Lattice);
  return Lowering(genome, exposure).run();
}

}  // namespace neurula::ir
