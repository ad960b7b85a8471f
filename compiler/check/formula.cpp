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

  void apply(Op op, const std::string& x) {
    const ir::Primitive primitive = info(op).primitive;
    const bool raises = primitive == ir::Primitive::AddCapped || primitive == ir::Primitive::Max;
    if (text_ == (raises ? "0" : "1")) {
      op == Op::Sub ? set("1 - " + x, Form::Difference) : set(x, Form::Closed);
    } else if (text_ != "0" && text_ != "1") {
      combine(op, x);
    }
    if (!info(op).complements) return;
    text_ == "0" || text_ == "1" ? set(text_ == "0" ? "1" : "0", Form::Closed)
                                 : set("1 - " + closed(), Form::Difference);
  }

  const std::string& text() const { return text_; }

 private:
  enum class Form : uint8_t { Closed, Difference, CappedSum, FlooredDifference };

  void set(std::string text, Form form) {
    text_ = std::move(text);
    form_ = form;
  }

  std::string closed() const { return form_ == Form::Difference ? fmt::format("({})", text_) : text_; }

  void combine(Op op, const std::string& x) {
    if (op == Op::Add || op == Op::Sub) {
      const Form form = op == Op::Add ? Form::CappedSum : Form::FlooredDifference;
      const std::string open =
          form_ == form ? text_.substr(0, text_.size() - 1) : (op == Op::Add ? "min(1, " : "max(0, ") + text_;
      return set(fmt::format("{} {} {})", open, op == Op::Add ? '+' : '-', x), form);
    }
    if (op == Op::Mul) return set(fmt::format("{} * {}", closed(), x), Form::Closed);
    set(fmt::format("{}({}, {})", info(op).primitive == ir::Primitive::Min ? "min" : "max", text_, x),
        Form::Closed);
  }

  std::string text_;
  Form form_ = Form::Closed;
};

}  // namespace

std::string formulaOf(const Module& module, uint32_t gene) {
  Expression value(module.genome[gene].start());
  std::vector<std::string> only, except, guards;
  for (const ir::Item& atom : module.genome[gene].atoms) {
    const std::string_view written = module.genes[gene].file->text(module.syntaxOf(atom).operand);
    const std::string x =
        isName(written) && !ir::parseSubstrate(written) ? std::string(written) : spell(atom.operand);
    if (info(atom.op).role == ir::Role::Arithmetic) value.apply(atom.op, x);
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

uint32_t findGene(const Module& module, std::string_view label, const Origin& origin) {
  std::vector<std::string> labels;
  std::optional<uint32_t> found;
  for (uint32_t index = 0; index < module.genes.size(); ++index) {
    const auto& [file, syntax, damaged] = module.genes[index];
    if (!syntax->label.isValid()) continue;
    // The file's own gene wins over one of the same name in a file that it uses.
    if (labels.emplace_back(file->text(syntax->label)) == label && (!found || file == &module.root()))
      found = index;
  }
  if (found) return *found;
  if (const auto place = parseNumber<uint32_t>(label); place >= 1U && place <= module.genes.size())
    return *place - 1;
  throw origin.error(fmt::format("the genome has no gene {}", quote(label)),
                     labels.empty() ? "give a gene's label, or its place from 1" : suggestion(label, labels));
}

}  // namespace neurula
