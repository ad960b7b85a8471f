#include "compiler/check/suggestions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace neurula {

std::optional<std::string> similarOperation(std::string_view word, bool wantAtom, ir::Model model) {
  std::vector<std::string> spellings;
  for (const bool atoms : {wantAtom, !wantAtom})
    for (const ir::Operation& operation : operationsOf(model))
      if (operation.isInModel && operation.isAtom() == atoms) spellings.emplace_back(operation.spelling);
  return closest(word, spellings);
}

std::optional<std::string> similarOperand(std::string_view word, std::span<const Module::Name> names,
                                          bool followsAt) {
  std::vector<std::string> spellings;
  const auto offer = [&](std::string_view spelling, ir::Operand value) {
    if (!followsAt || value.is(ir::kCellTypes)) spellings.emplace_back(spelling);
  };
  for (const Module::Name& name : names) offer(name.text(), name.value.value_or(ir::Operand()));
  const std::string_view digits = word.substr(word.find_last_not_of("0123456789") + 1);
  const uint32_t index = std::min(parseNumber<uint32_t>(digits).value_or(0), ir::kMaxSubstrateIndex);
  using enum ir::Kind;
  for (const ir::Operand substrate :
       {ir::Operand(InternalProtein, index), ir::Operand(ExternalProtein, index),
        ir::Operand(SensorType, index), ir::Operand(ActuatorType, index), ir::Operand(NeuronType, index),
        ir::kStem, ir::Operand(RewardType), ir::kActivation, ir::Operand(Transmitter, index + 1),
        ir::kDefaultTransmitter, ir::kBodyAxis})
    offer(spell(substrate), substrate);
  return closest(word, spellings);
}

void reportUnknown(Module& module, const syntax::Tree& file, Code code, const syntax::Token& word,
                   std::string message, const std::optional<std::string>& similar, std::string hint) {
  if (!similar) return module.report(file, code, word.span, std::move(message), std::move(hint));
  module.report(file, code, word.span, std::move(message), fmt::format("did you mean {}?", quote(*similar)),
                Fix{fmt::format("Change to {}", *similar), {{word.span, *similar}}});
}

std::string exampleOf(ir::Op op, ir::Model model) {
  using enum ir::Kind;
  const ir::KindSet kinds = info(op, model).operand.kinds;
  if (info(op, model).takesGain()) return spell(ir::Item{op, ir::Operand::number(2.5)});
  if (info(op, model).operandUse() == ir::OperandUse::Follows)
    return spell(ir::Item{op, ir::Operand(op == ir::Op::Gdr ? SensorType : ActuatorType)});
  for (const ir::Kind kind : {Transmitter, InternalProtein, NeuronType, Exponent})
    if (kinds.contains(kind)) return spell(ir::Item{op, ir::Operand(kind)});
  return spell(ir::Item{op});
}

}  // namespace neurula
