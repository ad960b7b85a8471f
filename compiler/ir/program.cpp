#include "compiler/ir/program.hpp"

#include <fmt/format.h>

namespace neurula::ir {
namespace {

std::string_view nameOf(Primitive primitive) {
#define NEURULA_NAME(Name) #Name,
  constexpr std::array kNames{NEURULA_FOR_EACH_PRIMITIVE(NEURULA_NAME)};
#undef NEURULA_NAME
  return kNames[static_cast<size_t>(primitive)];
}

/// What each row means to the simulator. A row can mean several things.
std::vector<std::string> describeRows(const Program& program) {
  std::vector<std::string> meanings{"activation",   "transmitter",     "is a neuron",
                                    "protein kept", "activation kept", "activation kept when stimulated"};
  meanings.resize(program.kernel.firstScratch);
  const auto note = [&](Row row, const std::string& meaning) {
    if (row != kNoRow) meanings[row].append(meanings[row].empty() ? "" : ", ").append(meaning);
  };
  for (const auto& constant : program.kernel.constants) note(constant.row, fmt::to_string(constant.value));
  for (const auto& type : program.types) note(type.membership, fmt::format("is {}", spell(type.substrate)));
  for (const auto& protein : program.proteins) {
    note(protein.level, spell(protein.substrate));
    note(protein.gift, spell(Item{Op::Giv, protein.substrate}));
  }
  for (const auto& field : program.fields) {
    note(field.level, spell(field.substrate));
    note(field.made, spell(Item{Op::Prd, field.substrate}));
  }
  for (const auto& transmitter : program.transmitters) {
    note(transmitter.level, spell(transmitter.substrate));
    note(transmitter.change, fmt::format("MOD[{}]", spell(transmitter.substrate)));
    note(transmitter.relax, spell(Item{Op::Rlx, transmitter.substrate}));
  }
  for (const auto& receptor : program.receptors)
    note(receptor.level, spell(Operand::receptor(receptor.source)));
  for (const auto* chances : {&program.births, &program.cones, &program.fates})
    for (const Program::Chance& chance : *chances)
      for (const Row row : program.occurrencesOf(chance)) note(row, spell(chance.command));
  return meanings;
}

}  // namespace

std::string print(const Program& program) {
  std::string text;
  const std::vector<std::string> meanings = describeRows(program);
  for (Row row = 0; row < meanings.size(); ++row) text += fmt::format("r{}: {}\n", row, meanings[row]);

  const auto name = [](Row row) { return row == kNoRow ? std::string("_") : fmt::format("r{}", row); };
  for (const auto& [primitive, a, b, c, out] : program.kernel.instructions) {
    const std::array operands{name(a), name(b), name(c)};
    text += fmt::format("{:>5} = {} {}\n", name(out), nameOf(primitive),
                        fmt::join(std::span(operands).first(arity(primitive)), " "));
  }
  return text;
}

}  // namespace neurula::ir
