// The one table of the language's operations. The checker, formatter, optimiser and search all read it.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "compiler/ir/operand.hpp"
#include "compiler/ir/primitives.hpp"

namespace neurula::ir {

enum class Model : uint8_t { Lattice, Embryo };

constexpr std::string_view nameOf(Model model) { return model == Model::Lattice ? "lattice" : "embryo"; }

// clang-format off
enum class Op : uint8_t {
  Sup, Nsup, Any, Nny, Add, Sub, Mul, And, Nand, Or, Nor, Noc,
  Prd, Ext, Inh, ModUp, ModDown, Rlx, Dfn, Spl, Gdr, Gra, Nop, Die, Mov,
  Abs, Aim, AimAway, MovAway, GraAway,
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
  bool isInPaper = true;  ///< Whether Astor and Adami's has it.
  bool isInModel = true;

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

constexpr Operation embryoOnly(Op op, std::string_view spelling) {
  return {.op = op,
          .spelling = spelling,
          .role = Role::Command,
          .operand = kNothing,
          .isInPaper = false,
          .isInModel = false};
}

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
    embryoOnly(Op::Abs, "ABS"), embryoOnly(Op::Aim, "AIM"), embryoOnly(Op::AimAway, "AIM-"),
    embryoOnly(Op::MovAway, "MOV-"), embryoOnly(Op::GraAway, "GRA-"),
  });
  // clang-format on
}

/// The same operations as the embryo model has them. Atoms keep their meaning, and read other things.
constexpr auto makeEmbryoOperations() {
  constexpr KindSet kArrays{Kind::SensorType, Kind::ActuatorType};
  constexpr OperandType kDirection{kArrays | KindSet{Kind::ExternalProtein, Kind::Axis},
                                   "an axis, an `ep`, or an array's type"};
  constexpr OperandType kExponent{{Kind::Exponent}, "`eta` or `rng`"};
  auto operations = makeOperations();
  for (Operation& each : operations) {
    each.isInModel = each.isAtom() || each.op == Op::Nop;
    if (each.role == Role::TypeGuard) each.operand = {kNeuronTypes | kArrays, "a cell type"};
    if (each.role == Role::LevelGuard) each.operand = {kProteins | kArrays, "a protein or an array's type"};
    if (each.role == Role::Arithmetic)
      each.operand = {kProteins | kArrays | KindSet{Kind::Number}, "a protein, an array's type or a number"};
  }
  const auto add = [&](Op op, OperandType operand, std::string_view summary) {
    const std::string_view spelling = operations[static_cast<size_t>(op)].spelling;
    operations[static_cast<size_t>(op)] = {op, spelling, Role::Command, operand, summary};
  };
  add(Op::Prd, kProtein, "Makes c of the protein.");
  add(Op::Abs, kProtein, "Absorbs c of the protein.");
  add(Op::Aim, kDirection, "Aims this step's division that way.");
  add(Op::AimAway, kDirection, "Aims this step's division the opposite way.");
  add(Op::Mov, kDirection, "Moves the cell by c that way.");
  add(Op::MovAway, kDirection, "Moves the cell by c the opposite way.");
  add(Op::Gra, kDirection, "Moves the axon's head by c that way.");
  add(Op::GraAway, kDirection, "Moves the axon's head by c the opposite way.");
  add(Op::ModUp, kExponent, "Raises the exponent of the learning rate, or of the first weights, by c / 10.");
  add(Op::ModDown, kExponent,
      "Lowers the exponent of the learning rate, or of the first weights, by c / 10.");
  add(Op::Spl, {{Kind::NeuronType}, "a hidden cell's type"},
      "With chance c, divides, and gives the daughter this type.");
  add(Op::Die, kNothing, "With chance c, removes the cell.");
  return operations;
}

}  // namespace detail

inline constexpr auto kOperations = detail::makeOperations();
inline constexpr auto kEmbryoOperations = detail::makeEmbryoOperations();

constexpr const auto& operationsOf(Model model) {
  return model == Model::Lattice ? kOperations : kEmbryoOperations;
}

/// An operation's spelling, role and arithmetic are the same in both models.
constexpr const Operation& info(Op op, Model model = Model::Lattice) {
  return operationsOf(model)[static_cast<size_t>(op)];
}

constexpr bool growsCone(Op op) { return op == Op::Gdr || op == Op::Gra; }
constexpr bool followsGradient(Op op) { return growsCone(op) || op == Op::Mov || op >= Op::Aim; }

/// Ignores letter case.
std::optional<Op> parseOperation(std::string_view spelling);

/// The running value after an arithmetic atom whose operand has the level `x`.
float applyAtom(Op op, float value, float x);

}  // namespace neurula::ir
