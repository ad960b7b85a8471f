#include "compiler/check/formula.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "support/text.hpp"

namespace neurula {
namespace {

using ir::Op;

/// The running value as text. While it is still 0 or 1, the steps that a reader would skip are skipped.
class Expression {
 public:
  explicit Expression(float start) : text_(start == 0 ? "0" : "1") {}

  void apply(const ir::Operation& atom, const std::string& x) {
    switch (atom.combiner) {
      case ir::Combiner::Add:
        if (!simplify("0", x, Form::Closed)) extendChain("min(1, ", '+', x, Form::CappedSum);
        break;
      case ir::Combiner::Subtract:
        if (!simplify("1", "1 - " + x, Form::Difference))
          extendChain("max(0, ", '-', x, Form::FlooredDifference);
        break;
      case ir::Combiner::Multiply:
        if (!simplify("1", x, Form::Closed)) set(fmt::format("{} * {}", closed(), x), Form::Closed);
        break;
      case ir::Combiner::Min:
        if (!simplify("1", x, Form::Closed)) set(fmt::format("min({}, {})", text_, x), Form::Closed);
        break;
      case ir::Combiner::Max:
        if (!simplify("0", x, Form::Closed)) set(fmt::format("max({}, {})", text_, x), Form::Closed);
        break;
      case ir::Combiner::IfAny:
      case ir::Combiner::IfNone:
      case ir::Combiner::None: break;  // Guards are listed after the arithmetic.
    }
    if (atom.complements) complement();
  }

  const std::string& text() const { return text_; }

 private:
  /// The text's outermost operation. A `Closed` one never needs parentheses.
  enum class Form : uint8_t { Closed, Difference, CappedSum, FlooredDifference };

  void set(std::string text, Form form) {
    text_ = std::move(text);
    form_ = form;
  }

  std::string closed() const { return form_ == Form::Difference ? fmt::format("({})", text_) : text_; }

  bool isZeroOrOne() const { return text_ == "0" || text_ == "1"; }

  /// A value of `neutral` becomes `result`, and the other of 0 and 1 stays. Returns false for any other
  /// value.
  bool simplify(std::string_view neutral, std::string result, Form form) {
    if (!isZeroOrOne()) return false;
    if (text_ == neutral) set(std::move(result), form);
    return true;
  }

  /// Adds a term to a bounded sum or difference, and starts one if the value is not of that form yet.
  void extendChain(const std::string& opening, char sign, const std::string& x, Form form) {
    const std::string open = form_ == form ? text_.substr(0, text_.size() - 1) : opening + text_;
    set(fmt::format("{} {} {})", open, sign, x), form);
  }

  void complement() {
    if (isZeroOrOne()) return set(text_ == "0" ? "1" : "0", Form::Closed);
    set("1 - " + closed(), Form::Difference);
  }

  std::string text_;
  Form form_ = Form::Closed;
};

/// The operand by the name that the file gives it, or else in its canonical spelling.
std::string nameOfOperand(const syntax::Tree& file, const syntax::Token& token, ir::Operand operand) {
  const std::string_view word = file.text(file.withoutAt(token));
  if (!isName(word) || ir::parseSubstrate(word)) return spell(operand);
  return fmt::format("{}{}", token.type == syntax::TokenType::Receptor ? "@" : "", word);
}

}  // namespace

std::string formulaOf(const Module& module, uint32_t gene) {
  Expression value(module.genome[gene].start());
  std::vector<std::string> only, except, guards;
  for (const ir::Item& atom : module.genome[gene].atoms) {
    const std::string x =
        nameOfOperand(*module.genes[gene].file, module.syntaxOf(atom).operand, atom.operand);
    value.apply(info(atom.op), x);
    if (info(atom.op).role == ir::Role::TypeGuard) (atom.op == Op::Sup ? only : except).push_back(x);
    if (info(atom.op).role == ir::Role::LevelGuard)
      guards.push_back(x + (atom.op == Op::Any ? " > 0" : " = 0"));
  }
  std::string formula = value.text();
  if (!only.empty()) formula += fmt::format(", in {} only", fmt::join(only, " and in "));
  if (!except.empty()) formula += fmt::format(", not in {}", fmt::join(except, " or "));
  if (!guards.empty()) formula += fmt::format(", while {}", fmt::join(guards, " and "));
  return formula;
}

std::string nameOfGene(const Module& module, uint32_t gene) {
  const auto& [file, syntax, damaged] = module.genes[gene];
  std::string name = syntax->label.isValid()
                         ? fmt::format("gene {}", file->text(syntax->label))
                         : fmt::format("the gene on line {}", file->source->locate(syntax->span.begin).line);
  if (file == &module.root()) return name;
  return fmt::format("{} of {}", name,
                     printable(std::filesystem::path(file->source->name()).filename().string()));
}

std::optional<uint32_t> lookUpGene(const Module& module, std::string_view label) {
  std::optional<uint32_t> found;
  for (uint32_t index = 0; index < module.genes.size(); ++index) {
    const auto& [file, syntax, damaged] = module.genes[index];
    // The file's own gene wins over one of the same name in a file that it uses.
    if (syntax->label.isValid() && file->text(syntax->label) == label && (!found || file == &module.root()))
      found = index;
  }
  if (const auto place = parseNumber<uint32_t>(label); !found && place >= 1U && place <= module.genes.size())
    return *place - 1;
  return found;
}

uint32_t findGene(const Module& module, std::string_view label, const Origin& origin) {
  if (const std::optional<uint32_t> gene = lookUpGene(module, label)) return *gene;
  std::vector<std::string> labels;
  for (const auto& [file, syntax, damaged] : module.genes)
    if (syntax->label.isValid()) labels.emplace_back(file->text(syntax->label));
  throw origin.error(fmt::format("the genome has no gene {}", quote(label)),
                     labels.empty() ? "give a gene's label, or its place from 1" : suggestion(label, labels));
}

}  // namespace neurula
