// The one table of the language's operations. The checker, formatter, optimiser and search all read it.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "compiler/ir/operand.hpp"
#include "compiler/ir/primitives.hpp"

namespace neurula::ir {

// clang-format off
enum class Op : uint8_t {
  Sup, Nsup, Any, Nny, Add, Sub, Mul, And, Nand, Or, Nor, Noc,
  Prd, Ext, Inh, ModUp, ModDown, Rlx, Dfn, Spl, Gdr, Gra, Nop, Die, Mov,
};
// clang-format on

enum class Role : uint8_t {
  TypeGuard,   ///< An atom that tests the neuron's type.
  LevelGuard,  ///< An atom that tests whether a substrate is present.
  Arithmetic,  ///< An atom that changes the running value.
  IdleAtom,
  Command,
};

struct OperandType {
  KindSet kinds;
  std::string_view description;
};

struct Operation {
  Op op;
  std::string_view spelling;
  Role role;
  OperandType operand;
  std::string_view summary;
  /// For an atom: how it joins the running value with its operand, and whether it then takes 1 minus that.
  Primitive primitive = Primitive::Copy;
  bool complements = false;
  /// The running value's start, where this is a gene's first atom to have one.
  std::optional<float> start;
  /// For a command that acts by chance, its number in the draw's counter. Otherwise 0.
  uint8_t chanceNumber = 0;
  bool isInPaper = true;

  constexpr bool isAtom() const { return role != Role::Command; }
  constexpr bool takesOperand() const { return !operand.kinds.contains(Kind::None); }
};

namespace detail {

constexpr OperandType kNothing{{Kind::None}, "no operand"};
constexpr OperandType kCellType{kCellTypes, "a cell type"};
constexpr OperandType kLevel{kLevels, "a substrate"};
constexpr OperandType kAmount{kLevels | KindSet{Kind::Number}, "a substrate or a number"};
constexpr OperandType kProtein{kProteins, "an internal or external protein"};
constexpr OperandType kTransmitter{{Kind::Transmitter}, "a neurotransmitter"};
constexpr OperandType kDaughter{kNeuronTypes, "`cpt` or a neuron type"};
constexpr OperandType kGradient{kDiffusing, "a substrate that diffuses"};

constexpr auto makeOperations() {
  using enum Role;
  using enum Primitive;
  // clang-format off
  return std::to_array<Operation>({
    {Op::Sup, "SUP", TypeGuard, kCellType, "Silences the gene unless the neuron is of this type.", IfAny},
    {Op::Nsup, "NSUP", TypeGuard, kCellType, "Silences the gene if the neuron is of this type.", IfNone},
    {Op::Any, "ANY", LevelGuard, kLevel, "Silences the gene unless the substrate is present.", IfAny, false, 1},
    {Op::Nny, "NNY", LevelGuard, kLevel, "Silences the gene if the substrate is present.", IfNone, false, 1},
    {Op::Add, "ADD", Arithmetic, kAmount, "Adds the level: `min(1, v + x)`.", AddCapped, false, 0},
    {Op::Sub, "SUB", Arithmetic, kAmount, "Subtracts the level: `max(0, v - x)`.", SubFloored, false, 1},
    {Op::Mul, "MUL", Arithmetic, kAmount, "Multiplies by the level: `v * x`.", Multiply, false, 1},
    {Op::And, "AND", Arithmetic, kAmount, "Fuzzy AND: `min(v, x)`.", Min, false, 1},
    {Op::Nand, "NAND", Arithmetic, kAmount, "Fuzzy NAND: `1 - min(v, x)`.", Min, true, 1},
    {Op::Or, "OR", Arithmetic, kAmount, "Fuzzy OR: `max(v, x)`.", Max, false, 0},
    {Op::Nor, "NOR", Arithmetic, kAmount, "Fuzzy NOR: `1 - max(v, x)`.", Max, true, 0},
    {Op::Noc, "NOC", IdleAtom, kNothing, "No condition: does nothing."},
    {Op::Prd, "PRD", Command, kProtein, "Makes c of the protein."},
    {Op::Ext, "EXT", Command, kNothing, "Raises the neuron's activation by c."},
    {Op::Inh, "INH", Command, kNothing, "Lowers the neuron's activation by c."},
    {Op::ModUp, "MOD+", Command, kTransmitter, "Strengthens incoming synapses as they carry this transmitter."},
    {Op::ModDown, "MOD-", Command, kTransmitter, "Weakens incoming synapses as they carry this transmitter."},
    {Op::Rlx, "RLX", Command, kTransmitter, "Moves the incoming weights for this transmitter back toward 1."},
    {Op::Dfn, "DFN", Command, kTransmitter, "Makes the neuron send this transmitter from the next step on."},
    {.op = Op::Spl, .spelling = "SPL", .role = Command, .operand = kDaughter,
     .summary = "With chance c, gives birth to a daughter of this type.", .chanceNumber = 3},
    {.op = Op::Gdr, .spelling = "GDR", .role = Command, .operand = kGradient,
     .summary = "With chance c, grows a dendrite up the substrate's gradient.", .chanceNumber = 1},
    {.op = Op::Gra, .spelling = "GRA", .role = Command, .operand = kGradient,
     .summary = "With chance c, grows an axon up the substrate's gradient.", .chanceNumber = 2},
    {Op::Nop, "NOP", Command, kNothing, "No operation: does nothing."},
    {.op = Op::Die, .spelling = "DIE", .role = Command, .operand = kNothing,
     .summary = "With chance c, removes the neuron.", .chanceNumber = 12, .isInPaper = false},
    {.op = Op::Mov, .spelling = "MOV", .role = Command, .operand = kGradient,
     .summary = "With chance c, moves the neuron one site up the substrate's gradient.", .chanceNumber = 11,
     .isInPaper = false},
  });
  // clang-format on
}

}  // namespace detail

inline constexpr auto kOperations = detail::makeOperations();

constexpr const Operation& info(Op op) { return kOperations[static_cast<size_t>(op)]; }

constexpr bool growsCone(Op op) { return op == Op::Gdr || op == Op::Gra; }
constexpr bool followsGradient(Op op) { return growsCone(op) || op == Op::Mov; }

/// Ignores letter case.
std::optional<Op> parseOperation(std::string_view spelling);

/// The running value after an arithmetic atom whose operand has the level `x`.
float applyAtom(Op op, float value, float x);

}  // namespace neurula::ir
