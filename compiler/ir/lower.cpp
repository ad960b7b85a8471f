#include <algorithm>

#include "compiler/ir/lower_condition.hpp"
#include "compiler/ir/program.hpp"

namespace neurula::ir {
namespace {

using Value = KernelBuilder::Value;

class Lowering {
 public:
  explicit Lowering(const Genome& genome)
      : genome_(genome),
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

  Program run(Exposure exposure) && {
    declareSubstrates();
    for (uint32_t index = 0; index < genome_.size(); ++index) {
      const Value c = condition(genome_[index]);
      if (exposure == Exposure::Genes) program_.geneValues.push_back(builder_.expose(c));
      lowerCommands(index, c);
    }
    exposeChances();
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
    Value level{}, membership{}, made{}, up{}, down{}, relax{};
  };

  struct Occurrence {
    Item command;
    uint32_t order;
    Value chance;
    uint32_t gene;
  };

  Slot& slot(Operand substrate) { return slots_[slotNumbers_.get(substrate) - 1]; }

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
      if (item.operand.is(kLevels)) declare(item.operand);
    if (slotNumbers_.get(kActivation) != 0) slot(kActivation).level = activation_;
  }

  uint32_t fieldOf(Slot& diffusing) {
    if (diffusing.field == Program::kAbsent) {
      diffusing.field = program_.fields.size();
      program_.fields.push_back({diffusing.substrate});
      if (diffusing.substrate.is(kNeuronTypes)) program_.types[diffusing.index].field = diffusing.field;
    }
    return diffusing.field;
  }

  Value level(Operand operand) {
    if (operand.is(Kind::Number)) return builder_.constant(operand.value());
    Slot& read = slot(operand);
    if (read.level == Value::None) {
      read.level = builder_.input();
      Row& row = operand.is(kDiffusing) ? program_.fields[fieldOf(read)].level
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

  Value condition(Gene gene) {
    const auto read = [&](Item atom) {
      if (info(atom.op).role == Role::TypeGuard) return membership(atom.operand);
      const Value value = level(atom.operand);
      if (info(atom.op).role == Role::Arithmetic && atom.operand.is(kDiffusing))
        program_.fields[slot(atom.operand).field].presenceOnly = false;
      return value;
    };
    return lowerCondition(gene, builder_, read);
  }

  void accumulate(Value& sum, Value term) {
    sum = sum == Value::None ? term : builder_.apply(Primitive::Add, sum, term);
  }
  Value orZero(Value sum) const { return sum == Value::None ? zero_ : sum; }

  void lowerCommands(uint32_t index, Value c) {
    for (const Item command : genome_[index].commands) {
      switch (command.op) {
        case Op::Prd: accumulate(slot(command.operand).made, c); break;
        case Op::Ext: accumulate(excite_, c); break;
        case Op::Inh: accumulate(inhibit_, c); break;
        case Op::ModUp: accumulate(slot(command.operand).up, c); break;
        case Op::ModDown: accumulate(slot(command.operand).down, c); break;
        case Op::Rlx: accumulate(slot(command.operand).relax, c); break;
        case Op::Dfn:
          nextTransmitter_ =
              builder_.apply(Primitive::Replace, nextTransmitter_, c,
                             builder_.constant(static_cast<float>(slot(command.operand).index)));
          break;
        case Op::Spl:
        case Op::Gdr:
        case Op::Gra:
        case Op::Die:
        case Op::Mov:
          occurrences_.push_back({command, static_cast<uint32_t>(occurrences_.size()), c, index});
          break;
        default: break;
      }
    }
  }

  void exposeChances() {
    std::ranges::sort(occurrences_, {}, [](const Occurrence& o) { return std::pair(o.command, o.order); });
    program_.occurrences.reserve(occurrences_.size());
    program_.cones.reserve(occurrences_.size());
    for (const Occurrence& occurrence : occurrences_) {
      const Op op = occurrence.command.op;
      std::vector<Program::Chance>& chances =
          op == Op::Spl ? program_.births : (growsCone(op) ? program_.cones : program_.fates);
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

  uint32_t targetOf(Item command) {
    if (command.op == Op::Die) return Program::kAbsent;
    return command.op == Op::Spl ? slot(command.operand).index : fieldOf(slot(command.operand));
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

  void updateState() {
    if (nextTransmitter_ != transmitter_) builder_.update(transmitter_, nextTransmitter_);
    for (const Slot& each : slots_)
      if (each.substrate.is(Kind::InternalProtein) && each.made != Value::None)
        builder_.update(each.level, builder_.apply(Primitive::Settle, each.made, each.level, proteinKept_));
    if (excite_ == Value::None) return;

    Value stimulus = excite_;
    if (inhibit_ != Value::None) accumulate(stimulus, inhibit_);
    const Value kept = builder_.apply(Primitive::Replace, restingKept_, stimulus, stimulatedKept_);
    const Value drive = builder_.apply(Primitive::Subtract, excite_, orZero(inhibit_));
    builder_.update(activation_, builder_.apply(Primitive::Settle, drive, activation_, kept));
  }

  void markLateBirths() {
    Contexts lateMothers = kAdult;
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
  Facts facts_;
  KernelBuilder builder_;
  // In the order of the program's fixed rows.
  Value activation_, transmitter_, isNeuron_, proteinKept_, restingKept_, stimulatedKept_;
  Value zero_, nextTransmitter_;
  Value excite_{}, inhibit_{};
  SubstrateMap<uint16_t> slotNumbers_;
  std::vector<Slot> slots_;
  std::vector<Occurrence> occurrences_;
  Program program_;
};

}  // namespace

Program lower(const Genome& genome, Exposure exposure) { return Lowering(genome).run(exposure); }

}  // namespace neurula::ir
