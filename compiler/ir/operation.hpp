// What a row of the table of operations holds. The table itself is in operations.hpp.
//
// Passes switch on a row's `Combiner` or `Effect`, and never have a `default`. So an operation that behaves
// as an existing one needs only its row, and a new behaviour fails to compile until every pass handles it.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/ir/operand.hpp"

namespace neurula::ir {

// clang-format off
enum class Op : uint8_t {
  Sup, Nsup, Any, Nny, Add, Sub, Mul, And, Nand, Or, Nor, Noc,
  Prd, Ext, Inh, ModUp, ModDown, Rlx, Dfn, Spl, Gdr, Gra, Nop, Die, Mov,
  Abs, Aim, AimAway, MovAway, GraAway, Giv,
  Count,  ///< The number of operations.
};
// clang-format on

enum class Role : uint8_t {
  TypeGuard,   ///< An atom that tests the neuron's type.
  LevelGuard,  ///< An atom that tests whether a substrate is present.
  Arithmetic,  ///< An atom that changes the running value.
  IdleAtom,    ///< An atom that does nothing.
  Command,
};

/// How an atom combines the running value v with its operand's level x.
enum class Combiner : uint8_t {
  None,      ///< v
  Add,       ///< min(1, v + x)
  Subtract,  ///< max(0, v - x)
  Multiply,  ///< v * x
  Min,       ///< min(v, x)
  Max,       ///< max(v, x)
  IfAny,     ///< v where x is above 0, else 0
  IfNone,    ///< v where x is 0, else 0
};

/// What a command does when its gene is expressed.
enum class Effect : uint8_t {
  None,
  Produce,            ///< Makes a protein.
  Give,               ///< Endows the daughters that are born in this step with a protein.
  Absorb,             ///< Takes up a protein.
  Excite,             ///< Raises the activation.
  Inhibit,            ///< Lowers the activation.
  Strengthen,         ///< Raises the incoming weights for a transmitter.
  Weaken,             ///< Lowers them.
  Relax,              ///< Moves them toward 1.
  SwitchTransmitter,  ///< Chooses the transmitter that the neuron sends.
  TuneLearning,       ///< Changes a parameter of the learning that follows growth.
  Divide,             ///< Gives birth to a daughter of a type.
  AimDivision,        ///< Chooses the direction in which a daughter is born.
  GrowDendrite,       ///< Starts a cone that makes an incoming synapse where it ends.
  GrowAxon,           ///< Starts a cone that makes an outgoing synapse where it ends.
  SteerAxon,          ///< Moves the head of the cell's one axon.
  Move,               ///< Moves the cell.
  Die,                ///< Removes the cell.
};

/// What a command does with the substrate in its brackets.
enum class OperandUse : uint8_t { None, Makes, Absorbs, Follows, ChangesWeights };

constexpr OperandUse operandUseOf(Effect effect) {
  switch (effect) {
    case Effect::Produce:
    case Effect::Give:
    case Effect::SwitchTransmitter:
    case Effect::Divide: return OperandUse::Makes;
    case Effect::Absorb: return OperandUse::Absorbs;
    case Effect::AimDivision:
    case Effect::GrowDendrite:
    case Effect::GrowAxon:
    case Effect::SteerAxon:
    case Effect::Move: return OperandUse::Follows;
    case Effect::Strengthen:
    case Effect::Weaken:
    case Effect::Relax: return OperandUse::ChangesWeights;
    case Effect::None:
    case Effect::Excite:
    case Effect::Inhibit:
    case Effect::TuneLearning:
    case Effect::Die: break;
  }
  return OperandUse::None;
}

/// The operands that an operation accepts. It may stand without brackets where `kinds` has `Kind::None`.
struct OperandType {
  KindSet kinds;
  std::string_view description;
  float maxNumber = 1;  ///< Where `kinds` has `Kind::Number`.
};

/// An operation as one model has it. Its code, spelling, role and arithmetic are the same in every model.
struct Operation {
  Op op;
  /// Stands for the operation in stored genomes and in their hashes, so it never changes and is never reused.
  uint8_t code;
  std::string_view spelling;
  Role role;
  OperandType operand;
  std::string_view summary;
  bool isInModel = true;
  bool isInPaper = true;   ///< Whether Astor and Adami's notation has it.
  bool isReserved = true;  ///< Whether a `let` may not take its spelling as a name.

  // For an atom:
  Combiner combiner = Combiner::None;
  bool complements = false;  ///< The result is 1 minus the combiner's.
  /// The running value's start, where this is a gene's first atom to have one.
  std::optional<float> start;

  // For a command:
  Effect effect = Effect::None;
  /// For one that acts by chance, its number in the counter of its random draws. Otherwise 0.
  uint8_t chanceNumber = 0;

  constexpr bool isAtom() const { return role != Role::Command; }
  /// Whether it needs an operand.
  constexpr bool takesOperand() const { return !operand.kinds.contains(Kind::None); }
  /// Whether it may have a number by which its gene's value is multiplied.
  constexpr bool takesGain() const { return !isAtom() && operand.kinds.contains(Kind::Number); }
  /// Whether it starts a growth cone, and so may have a range.
  constexpr bool growsCone() const { return effect == Effect::GrowDendrite || effect == Effect::GrowAxon; }
  constexpr OperandUse operandUse() const { return operandUseOf(effect); }
};

}  // namespace neurula::ir
