#include "compiler/check/genes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "compiler/check/suggestions.hpp"
#include "compiler/syntax/scanner.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using syntax::Token;
using syntax::Tree;

class GeneChecker {
 public:
  GeneChecker(Module& module, NameTable& names) : module_(module), names_(names) {}

  void run() {
    module_.genome.reserve(module_.genes.size(), module_.root().items.size());
    module_.items.reserve(module_.root().items.size());
    module_.mentions.reserve(module_.root().items.size());
    size_t checked = 0;
    while (checked < module_.genes.size() && checkGene(module_.genes[checked])) ++checked;
    module_.genes.resize(checked);
    markDamagedGenes();
  }

 private:
  ir::Model model() const { return module_.genome.model(); }

  /// Reports something that this genome's model lacks, and names the first model that `hasIt`.
  template <class Test>
  void reportWrongModel(const Tree& file, const Token& token, Test hasIt) {
    const auto owner = std::ranges::find_if(ir::kModels, hasIt);
    NEURULA_ASSERT(owner != ir::kModels.end());
    module_.report(file, Code::WrongModel, token.span,
                   fmt::format("{} belongs to the {} model, and this genome is for the {} model",
                               quote(file.text(token)), owner->name, nameOf(model())),
                   std::string(traitsOf(model()).wrongModelHint));
  }

  std::optional<ir::Op> resolveOperation(const Tree& file, const syntax::Item& item, bool amongAtoms) {
    if (!item.operation.isValid()) return std::nullopt;
    const std::string_view word = file.text(item.operation);
    const std::optional<ir::Op> op = ir::parseOperation(syntax::plainSpelling(word));
    if (op && info(*op, model()).isInModel) return op;
    if (op) {
      reportWrongModel(file, item.operation,
                       [&](const ir::ModelTraits& other) { return info(*op, other.model).isInModel; });
      return std::nullopt;
    }
    reportUnknown(module_, file, Code::UnknownOperation, item.operation,
                  fmt::format("there is no operation {}", quote(word)),
                  similarOperation(word, amongAtoms, model()),
                  fmt::format("write {}, such as `{}`", amongAtoms ? "an atom" : "a command",
                              exampleOf(amongAtoms ? ir::Op::Add : ir::Op::Prd, model())));
    return std::nullopt;
  }

  bool checkPlace(const Tree& file, const syntax::Gene& gene, const syntax::Item& item, ir::Op op,
                  bool amongAtoms) {
    if (info(op).isAtom() == amongAtoms) return true;
    if (gene.dividerUnclear) return false;
    const std::string divider = quote(gene.hasArrow ? "->" : "E:");
    module_.report(
        file, Code::MisplacedItem, item.span,
        fmt::format(
            "{} is {}", quote(file.text(item.operation)),
            amongAtoms ? "a command, but stands among the atoms" : "an atom, but stands among the commands"),
        amongAtoms
            ? fmt::format("move it after the {}", divider)
            : fmt::format("move it before the {}, or onto the line of the next gene's arrow", divider));
    return false;
  }

  std::optional<ir::Operand> resolveOperand(const Tree& file, const syntax::Item& item,
                                            std::optional<ir::Op> op) {
    if (!item.bracketed) return ir::Operand();
    // Where no number can stand, that is the error to report, and not the number's size.
    const bool takesNumber = op && info(*op, model()).operand.kinds.contains(ir::Kind::Number);
    const std::optional<ir::Operand> operand =
        names_.resolve(file, item.operand, takesNumber ? info(*op, model()).operand.maxNumber : ir::kMaxGain);
    if (takesNumber && operand && operand->is(ir::Kind::Number))
      module_.mentions.back().isGain = info(*op, model()).takesGain();
    return operand;
  }

  bool checkOperand(const Tree& file, const syntax::Item& item, ir::Op op,
                    std::optional<ir::Operand> operand) {
    const ir::Operation& operation = info(op, model());
    if (!operand) return false;
    if (operand->is(operation.operand.kinds)) return true;
    if (!operand->is(traitsOf(model()).operandKinds)) {
      reportWrongModel(file, item.operand,
                       [&](const ir::ModelTraits& other) { return operand->is(other.operandKinds); });
      return false;
    }
    const std::string takes =
        fmt::format("{} takes {}", quote(file.text(item.operation)), operation.operand.description);
    const std::string hint = fmt::format("write it as `{}`", exampleOf(op, model()));
    if (item.bracketed) {
      module_.report(
          file, Code::WrongOperand, item.operand.span,
          fmt::format("{} is {}, but {}", quote(file.text(item.operand)), describe(operand->kind()), takes),
          hint);
    } else {
      module_.report(file, Code::MissingOperand, item.span, takes + ", in square brackets", hint);
    }
    return false;
  }

  /// Gives 0 for an item that has no range, and nothing for one whose range has an error.
  std::optional<uint8_t> rangeOf(const Tree& file, const syntax::Item& item, ir::Op op) {
    if (!item.range.isValid()) return 0;
    if (!info(op, model()).growsCone()) {
      const bool isDecimalComma =
          item.operand.type == syntax::TokenType::Number && item.range.type == item.operand.type;
      module_.report(file, Code::BadRange, item.range.span,
                     fmt::format("{} takes no second operand", quote(file.text(item.operation))),
                     isDecimalComma ? "write a decimal point, as in `MUL[0.5]`"
                                    : fmt::format("write it as `{}`", exampleOf(op, model())));
      return std::nullopt;
    }
    const std::optional<ir::Operand> range = names_.resolve(file, item.range, ir::kMaxGain);
    module_.mentions.back().isRange = true;
    if (!range) return std::nullopt;
    const float moves = range->is(ir::Kind::Number) ? range->value() : 0;
    if (moves >= 1 && moves <= ir::kMaxRange && moves == std::floor(moves))
      return static_cast<uint8_t>(moves);
    module_.report(file, Code::BadRange, item.range.span,
                   fmt::format("{} is not a whole number of moves from 1 to {}", quote(file.text(item.range)),
                               ir::kMaxRange),
                   "write a range as in `GDR[axis, 5]`");
    return std::nullopt;
  }

  uint32_t repeatsOf(const Tree& file, const syntax::Item& item, ir::Op op) {
    if (!item.count.isValid()) return 1;
    const std::string_view text = file.text(item.count);
    const uint32_t count =
        std::ranges::all_of(text, isDigit) ? parseNumber<uint32_t>(text).value_or(~uint32_t{0}) : 0;
    if (count > 0 && !info(op).isAtom()) return std::min(count, ir::kMaxItemsInGene + 1);
    module_.report(
        file, Code::BadRepeat, item.count.span,
        info(op).isAtom() ? "an atom cannot be repeated" : fmt::format("{} is not a count", quote(text)),
        "repeat a command a whole number of times, as in `EXT*8`");
    return 1;
  }

  /// Whether the item is an operand that lost its brackets, as in `ADD eNT`.
  bool isLooseOperand(const Tree& file, const syntax::Item& item) const {
    const std::string_view word = file.text(item.operation);
    return !item.bracketed && (ir::parseSubstrate(word) || ir::namesBodyAxis(word) || names_.contains(word));
  }

  void checkItems(const Tree& file, const syntax::Gene& gene, bool amongAtoms,
                  std::vector<ir::Item>& checked) {
    const std::span<const syntax::Item> items = amongAtoms ? file.atomsOf(gene) : file.commandsOf(gene);
    checked.clear();
    for (size_t i = 0; i < items.size(); ++i) {
      const syntax::Item& item = items[i];
      const std::optional<ir::Op> op = resolveOperation(file, item, amongAtoms);
      const std::optional<ir::Operand> operand = resolveOperand(file, item, op);
      if (!op) continue;
      if (info(*op, model()).takesOperand() && !item.bracketed && i + 1 < items.size() &&
          isLooseOperand(file, items[i + 1]))
        ++i;
      const bool placed = checkPlace(file, gene, item, *op, amongAtoms);
      const bool typed = checkOperand(file, item, *op, operand);
      const std::optional<uint8_t> range = rangeOf(file, item, *op);
      const uint32_t repeats = repeatsOf(file, item, *op);
      if (!placed || !typed || !operand || !range || checked.size() > ir::kMaxItemsInGene) continue;
      for (uint32_t n = 0; n < repeats; ++n) {
        checked.push_back({*op, *operand, *range});
        module_.items.push_back(&item);
      }
    }
  }

  /// Returns whether there is room for more genes.
  bool checkGene(const Module::GeneOrigin& origin) {
    const auto& [file, gene, damaged] = origin;
    checkItems(*file, *gene, true, atoms_);
    checkItems(*file, *gene, false, commands_);
    if (atoms_.size() + commands_.size() > ir::kMaxItemsInGene) {
      module_.report(*file, Code::OverLimit, gene->span,
                     fmt::format("this gene is over the limit of {}", counted(ir::kMaxItemsInGene, "item")),
                     "split it into several");
      module_.items.resize(module_.genome.items().size());
      atoms_.clear();
      commands_.clear();
    }
    if (module_.genome.size() == ir::kMaxGenes || module_.items.size() > ir::kMaxItems) {
      module_.report(*file, Code::OverLimit, gene->span,
                     fmt::format("a genome is limited to {} and {}", counted(ir::kMaxGenes, "gene"),
                                 counted(ir::kMaxItems, "item")),
                     {});
      module_.items.resize(module_.genome.items().size());
      return false;
    }
    module_.genome.append({atoms_, commands_});
    return true;
  }

  void markDamagedGenes() {
    std::set<std::pair<const Source*, uint32_t>> errors;
    for (const Diagnostic& error : module_.diagnostics) errors.emplace(error.source.get(), error.span.begin);
    for (uint32_t index = 0; index < module_.genes.size() && !errors.empty(); ++index) {
      auto& [file, gene, damaged] = module_.genes[index];
      const auto error = errors.lower_bound({file->source.get(), gene->span.begin});
      const size_t items = module_.genome[index].atoms.size() + module_.genome[index].commands.size();
      damaged = gene->dividerUnclear || items < gene->end - gene->firstAtom ||
                (error != errors.end() && *error <= std::pair(file->source.get(), gene->span.end));
    }
  }

  Module& module_;
  NameTable& names_;
  std::vector<ir::Item> atoms_, commands_;  ///< Of the gene being checked.
};

}  // namespace

void checkGenes(Module& module, NameTable& names) { GeneChecker(module, names).run(); }

}  // namespace neurula
