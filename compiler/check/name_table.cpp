#include "compiler/check/name_table.hpp"

#include <fmt/format.h>

#include "compiler/check/suggestions.hpp"
#include "compiler/syntax/scanner.hpp"
#include "support/text.hpp"

namespace neurula {

using syntax::Token;
using syntax::TokenType;
using syntax::Tree;

/// Looking for a similar name takes time in proportion to the names, so only the first errors get one.
constexpr size_t kMaxSuggestions = 100;

void NameTable::define(const Tree& file, const syntax::Let& let) {
  const std::optional<ir::Operand> value = resolve(file, let.value, ir::kMaxGain);
  if (!let.name.isValid()) return;
  const std::string_view name = file.text(let.name);
  if (!isName(name) || isReservedName(name)) {
    module_.report(file, Code::ReservedName, let.name.span,
                   fmt::format("{} has a meaning of its own", quote(name)), "choose another name");
    if (ir::parseSubstrate(name)) return;
  }
  const auto [entry, isNew] = names_.emplace(name, module_.names.size());
  module_.mentions.push_back({&file, let.name.span, value, entry->second, true});
  if (isNew) return module_.names.push_back({&file, &let, value});

  // Two files may agree on a name, so that each can also stand alone.
  const Module::Name& first = module_.names[entry->second];
  if (first.file != &file && first.value == value) return;
  module_.report(file, Code::DuplicateName, let.name.span,
                 fmt::format("{} is already defined on line {}{}", quote(name),
                             first.file->source->locate(first.syntax->span.begin).line,
                             first.file == &file ? "" : " of " + printable(first.file->source->name())),
                 "choose another name");
}

void NameTable::reportBadNumber(const Tree& file, Span span, std::string_view subject,
                                std::optional<float> value, float maxNumber) {
  module_.report(
      file, Code::BadNumber, span,
      fmt::format("{} is not a number from 0 to {}", subject, withCommas(static_cast<uint64_t>(maxNumber))),
      std::string(maxNumber == 1 && value > 1 ? traitsOf(module_.genome.model()).largeNumberHint
                                              : "write one such as `0.25`"));
}

std::optional<ir::Operand> NameTable::resolveNumber(const Tree& file, const Token& token, float maxNumber) {
  const std::optional<float> value = parseNumber<float>(file.text(token));
  if (value && *value >= 0 && *value <= maxNumber)
    return ir::Operand::number(*value + 0.0F);  // -0 becomes 0.
  reportBadNumber(file, token.span, quote(file.text(token)), value, maxNumber);
  return std::nullopt;
}

std::optional<ir::Operand> NameTable::resolve(const Tree& file, const Token& token, float maxNumber) {
  if (!token.isValid()) return std::nullopt;
  Module::Mention& mention = module_.mentions.emplace_back(lookUp(file, token, maxNumber));
  if (!mention.value) return std::nullopt;
  const ir::Operand value = *mention.value;
  if (mention.followsAt && !value.is(ir::kCellTypes)) {
    module_.report(file, Code::WrongOperand, token.span,
                   fmt::format("{} is {}, but `@` takes a cell type", quote(file.source->text(mention.span)),
                               describe(value.kind())),
                   "write a receptor as in `ADD[@spt0]`");
    return std::nullopt;
  }
  if (value.is(ir::Kind::Number) && value.value() > maxNumber) {
    reportBadNumber(file, token.span, fmt::format("{}, which is {},", quote(file.text(token)), spell(value)),
                    value.value(), maxNumber);
    return std::nullopt;
  }
  return mention.operand();
}

Module::Mention NameTable::lookUp(const Tree& file, const Token& operand, float maxNumber) {
  const Token token = file.withoutAt(operand);
  const std::string_view word = file.text(token);
  Module::Mention mention{
      .file = &file, .span = token.span, .followsAt = operand.type == TokenType::Receptor};
  if (token.type == TokenType::Number) {
    mention.value = resolveNumber(file, token, maxNumber);
  } else if (const std::optional<ir::SubstrateName> name = ir::parseSubstrate(word);
             name && name->overLimit) {
    module_.report(file, Code::OverLimit, token.span,
                   fmt::format("the index of {} is over the limit of {}", quote(word),
                               withCommas(ir::kMaxSubstrateIndex)),
                   "use a lower one");
  } else if (name) {
    mention.value = name->substrate;
  } else if (const auto defined = names_.find(word); defined != names_.end()) {
    mention.name = defined->second;
    mention.value = module_.names[mention.name].value;
  } else if (ir::namesBodyAxis(word)) {
    mention.value = ir::kBodyAxis;
  } else if (isComplete) {
    const bool suggests = module_.diagnostics.size() < kMaxSuggestions;
    reportUnknown(module_, file, Code::UnknownName, token,
                  fmt::format("there is no substrate or name {}", quote(word)),
                  suggests ? similarOperand(word, module_.names, mention.followsAt) : std::nullopt,
                  defining_ ? "a `let` takes a substrate, a receptor, a number, or a name from above it"
                            : "write a substrate such as `ip0`, or define the name with `let`");
  }
  return mention;
}

bool isReservedName(std::string_view name) {
  const std::optional<ir::Op> op = ir::parseOperation(name);
  return syntax::keywordOf(name) || (op && info(*op).isReserved) || ir::parseSubstrate(name);
}

}  // namespace neurula
