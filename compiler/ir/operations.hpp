// The one table of the language's operations. The checker, formatter, optimiser and search all read it.
#pragma once

#include <array>

#include "compiler/ir/models.hpp"
#include "compiler/ir/operation.hpp"
#include "compiler/ir/primitives.hpp"

namespace neurula::ir {

/// A row for each `Op`, in order.
using OperationTable = std::array<Operation, static_cast<size_t>(Op::Count)>;

namespace detail {

constexpr OperandType kNothing{{Kind::None}, "no operand"};
constexpr OperandType kCellType{kCellTypes, "a cell type"};
constexpr OperandType kLevel{kReadable, "a substrate or a receptor"};
constexpr OperandType kAmount{kReadable | KindSet{Kind::Number}, "a substrate, a receptor or a number"};
constexpr OperandType kGain{{Kind::None, Kind::Number}, "an optional gain", kMaxGain};
constexpr OperandType kProtein{kProteins, "an internal or external protein"};
constexpr OperandType kTransmitter{{Kind::Transmitter}, "a neurotransmitter"};
constexpr OperandType kDaughter{kNeuronTypes, "`cpt` or a neuron type"};
constexpr OperandType kGradient{kFields, "a substrate that diffuses, or `axis`"};
constexpr OperandType kInternalProtein{{Kind::InternalProtein}, "an internal protein"};

/// The columns that are the same in every model.
struct Identity {
  Op op;
  uint8_t code;
  std::string_view spelling;
};

constexpr Operation atom(Identity id, Role role, Combiner combiner, std::optional<float> start,
                         OperandType operand, std::string_view summary) {
  Operation row{id.op, id.code, id.spelling, role, operand, summary};
  row.combiner = combiner;
  row.start = start;
  return row;
}

constexpr Operation command(Identity id, Effect effect, OperandType operand, std::string_view summary,
                            uint8_t chanceNumber = 0) {
  Operation row{id.op, id.code, id.spelling, Role::Command, operand, summary};
  row.effect = effect;
  row.chanceNumber = chanceNumber;
  return row;
}

constexpr Operation complemented(Operation row) {
  row.complements = true;
  return row;
}

constexpr Operation beyondPaper(Operation row) {
  row.isInPaper = false;
  return row;
}

/// An operation whose spelling genomes may already use as a name.
constexpr Operation unreserved(Operation row) {
  row.isReserved = false;
  return row;
}

/// A command that only other models have.
constexpr Operation absent(Identity id) {
  Operation row = beyondPaper(command(id, Effect::None, kNothing, {}));
  row.isInModel = false;
  return row;
}

constexpr OperationTable latticeOperations() {
  using enum Role;
  using C = Combiner;
  using E = Effect;
  // clang-format off
  return std::to_array<Operation>({
    atom({Op::Sup, 0, "SUP"}, TypeGuard, C::IfAny, {}, kCellType, "Silences the gene unless the neuron is of this type."),
    atom({Op::Nsup, 1, "NSUP"}, TypeGuard, C::IfNone, {}, kCellType, "Silences the gene if the neuron is of this type."),
    atom({Op::Any, 2, "ANY"}, LevelGuard, C::IfAny, 1, kLevel, "Silences the gene unless the substrate is present."),
    atom({Op::Nny, 3, "NNY"}, LevelGuard, C::IfNone, 1, kLevel, "Silences the gene if the substrate is present."),
    atom({Op::Add, 4, "ADD"}, Arithmetic, C::Add, 0, kAmount, "Adds the level: `min(1, v + x)`."),
    atom({Op::Sub, 5, "SUB"}, Arithmetic, C::Subtract, 1, kAmount, "Subtracts the level: `max(0, v - x)`."),
    atom({Op::Mul, 6, "MUL"}, Arithmetic, C::Multiply, 1, kAmount, "Multiplies by the level: `v * x`."),
    atom({Op::And, 7, "AND"}, Arithmetic, C::Min, 1, kAmount, "Fuzzy AND: `min(v, x)`."),
    complemented(atom({Op::Nand, 8, "NAND"}, Arithmetic, C::Min, 1, kAmount, "Fuzzy NAND: `1 - min(v, x)`.")),
    atom({Op::Or, 9, "OR"}, Arithmetic, C::Max, 0, kAmount, "Fuzzy OR: `max(v, x)`."),
    complemented(atom({Op::Nor, 10, "NOR"}, Arithmetic, C::Max, 0, kAmount, "Fuzzy NOR: `1 - max(v, x)`.")),
    atom({Op::Noc, 11, "NOC"}, IdleAtom, C::None, {}, kNothing, "No condition: does nothing."),

    command({Op::Prd, 12, "PRD"}, E::Produce, kProtein, "Makes c of the protein."),
    command({Op::Ext, 13, "EXT"}, E::Excite, kGain, "Raises the neuron's activation by c, times the gain."),
    command({Op::Inh, 14, "INH"}, E::Inhibit, kGain, "Lowers the neuron's activation by c, times the gain."),
    command({Op::ModUp, 15, "MOD+"}, E::Strengthen, kTransmitter,
            "Strengthens incoming synapses as they carry this transmitter."),
    command({Op::ModDown, 16, "MOD-"}, E::Weaken, kTransmitter,
            "Weakens incoming synapses as they carry this transmitter."),
    command({Op::Rlx, 17, "RLX"}, E::Relax, kTransmitter,
            "Moves the incoming weights for this transmitter back toward 1."),
    command({Op::Dfn, 18, "DFN"}, E::SwitchTransmitter, kTransmitter,
            "Makes the neuron send this transmitter from the next step on."),
    command({Op::Spl, 19, "SPL"}, E::Divide, kDaughter,
            "With chance c, gives birth to a daughter of this type.", /*chanceNumber=*/3),
    command({Op::Gdr, 20, "GDR"}, E::GrowDendrite, kGradient,
            "With chance c, grows a dendrite up the gradient. With a range, as in `GDR[axis, 5]`, it ends with that many moves.", /*chanceNumber=*/1),
    command({Op::Gra, 21, "GRA"}, E::GrowAxon, kGradient,
            "With chance c, grows an axon up the gradient. With a range, as in `GRA[axis, 5]`, it ends with that many moves.", /*chanceNumber=*/2),
    command({Op::Nop, 22, "NOP"}, E::None, kNothing, "No operation: does nothing."),
    beyondPaper(command({Op::Die, 23, "DIE"}, E::Die, kNothing,
                        "With chance c, removes the neuron.", /*chanceNumber=*/12)),
    beyondPaper(command({Op::Mov, 24, "MOV"}, E::Move, kGradient,
                        "With chance c, moves the neuron one site up the substrate's gradient.", /*chanceNumber=*/11)),
    absent({Op::Abs, 25, "ABS"}),
    absent({Op::Aim, 26, "AIM"}),
    absent({Op::AimAway, 27, "AIM-"}),
    absent({Op::MovAway, 28, "MOV-"}),
    absent({Op::GraAway, 29, "GRA-"}),
    unreserved(beyondPaper(command({Op::Giv, 30, "GIV"}, E::Give, kInternalProtein,
                                   "Each daughter that is born in this step starts with c of the protein."))),
  });
  // clang-format on
}

/// The embryo has every atom, with other operands, and just the commands that are defined here.
constexpr OperationTable embryoOperations() {
  constexpr KindSet kArrays{Kind::SensorType, Kind::ActuatorType};
  constexpr OperandType kDirection{kArrays | KindSet{Kind::ExternalProtein, Kind::Axis},
                                   "an axis, an `ep`, or an array's type"};
  constexpr OperandType kExponent{{Kind::Exponent}, "`eta` or `rng`"};
  OperationTable table = latticeOperations();
  for (Operation& row : table) {
    if (row.role == Role::TypeGuard) row.operand = {kNeuronTypes | kArrays, "a cell type"};
    if (row.role == Role::LevelGuard) row.operand = {kProteins | kArrays, "a protein or an array's type"};
    if (row.role == Role::Arithmetic)
      row.operand = {kProteins | kArrays | KindSet{Kind::Number}, "a protein, an array's type or a number"};
    if (row.role == Role::Command) row = absent({row.op, row.code, row.spelling});
  }
  const auto define = [&](Op op, Effect effect, OperandType operand, std::string_view summary) {
    Operation& row = table[static_cast<size_t>(op)];
    row = command({op, row.code, row.spelling}, effect, operand, summary);
  };
  define(Op::Prd, Effect::Produce, kProtein, "Makes c of the protein.");
  define(Op::Abs, Effect::Absorb, kProtein, "Absorbs c of the protein.");
  define(Op::Aim, Effect::AimDivision, kDirection, "Aims this step's division that way.");
  define(Op::AimAway, Effect::AimDivision, kDirection, "Aims this step's division the opposite way.");
  define(Op::Mov, Effect::Move, kDirection, "Moves the cell by c that way.");
  define(Op::MovAway, Effect::Move, kDirection, "Moves the cell by c the opposite way.");
  define(Op::Gra, Effect::SteerAxon, kDirection, "Moves the axon's head by c that way.");
  define(Op::GraAway, Effect::SteerAxon, kDirection, "Moves the axon's head by c the opposite way.");
  define(Op::ModUp, Effect::TuneLearning, kExponent,
         "Raises the exponent of the learning rate, or of the first weights, by c / 10.");
  define(Op::ModDown, Effect::TuneLearning, kExponent,
         "Lowers the exponent of the learning rate, or of the first weights, by c / 10.");
  define(Op::Spl, Effect::Divide, {{Kind::NeuronType}, "a hidden cell's type"},
         "With chance c, divides, and gives the daughter this type.");
  define(Op::Die, Effect::Die, kNothing, "With chance c, removes the cell.");
  define(Op::Nop, Effect::None, kNothing, "No operation: does nothing.");
  return table;
}

/// In the order of `Model`.
inline constexpr std::array<OperationTable, kModels.size()> kTables{latticeOperations(), embryoOperations()};

}  // namespace detail

constexpr const OperationTable& operationsOf(Model model) {
  return detail::kTables[static_cast<size_t>(model)];
}

/// The operations of the default model.
inline constexpr const OperationTable& kOperations = operationsOf(kDefaultModel);

/// The operation's row. A command's operand and effect depend on the model.
constexpr const Operation& info(Op op, Model model = kDefaultModel) {
  return operationsOf(model)[static_cast<size_t>(op)];
}

constexpr bool growsCone(Op op) { return info(op).growsCone(); }

/// The operation of this spelling, in any letter case.
std::optional<Op> parseOperation(std::string_view spelling);

/// The operation of this stored code.
std::optional<Op> operationWithCode(uint32_t code);

/// The kernel's instruction for a combiner.
Primitive primitiveOf(Combiner combiner);

/// The running value after an arithmetic atom whose operand has the level `x`.
float applyAtom(Op op, float value, float x);

}  // namespace neurula::ir
