// Turns syntax trees into the typed IR. It goes on after an error, and leaves out only the item that has it,
// so that one run reports every error and an editor can still work with the rest.
#include "compiler/check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "compiler/check/suggestions.hpp"
#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/scanner.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using syntax::Token;
using syntax::TokenType;
using syntax::Tree;

constexpr size_t kMaxUseDepth = 32;
constexpr size_t kMaxFiles = 1000;
/// Looking for a similar name takes time in proportion to the names, so only the first errors get one.
constexpr size_t kMaxSuggestions = 100;

class Checker {
 public:
  explicit Checker(const FileProvider* provider) : provider_(provider) {}

  Module run(SourcePtr source) && {
    include(std::move(source), {});
    module_.genome.reserve(module_.genes.size(), module_.root().items.size());
    module_.items.reserve(module_.root().items.size());
    module_.mentions.reserve(module_.root().items.size());
    size_t checked = 0;
    while (checked < module_.genes.size() && checkGene(module_.genes[checked])) ++checked;
    module_.genes.resize(checked);
    module_.sortDiagnostics();
    markDamagedGenes();
    NEURULA_ASSERT(module_.genes.size() == module_.genome.size());
    NEURULA_ASSERT(module_.items.size() == module_.genome.items().size());
    return std::move(module_);
  }

 private:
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

  void report(const Tree& file, Code code, Span span, std::string message, std::string hint,
              std::optional<Fix> fix = std::nullopt) {
    addError(module_.diagnostics,
             {code, file.source, span, std::move(message), std::move(hint), std::move(fix)});
  }

  void reportUnknown(const Tree& file, Code code, const Token& token, std::string message,
                     const std::optional<std::string>& similar, std::string hint) {
    if (!similar) return report(file, code, token.span, std::move(message), std::move(hint));
    report(file, code, token.span, std::move(message), fmt::format("did you mean {}?", quote(*similar)),
           Fix{fmt::format("Change to {}", *similar), {{token.span, *similar}}});
  }

  // The first pass reads files and names, and lists the genes in order.

  void include(SourcePtr source, Span usedAt) {
    bytes_ += source->text().size();
    const Tree& file = module_.files.emplace_back(syntax::parse(std::move(source)));
    for (const Diagnostic& error : file.errors) addError(module_.diagnostics, error);
    if (!open_.empty()) module_.inclusions.push_back({open_.back(), usedAt, &file});
    open_.push_back(&file);
    std::unordered_map<std::string_view, uint32_t> labels;
    for (const syntax::Statement& statement : file.statements) {
      if (const auto* gene = std::get_if<syntax::Gene>(&statement)) {
        module_.genes.push_back({&file, gene});
        if (gene->label.isValid()) checkLabel(file, gene->label, labels);
      } else if (const auto* let = std::get_if<syntax::Let>(&statement)) {
        define(file, *let);
      } else if (const auto* use = std::get_if<syntax::Use>(&statement)) {
        follow(file, use->path);
      } else {
        checkModel(file, std::get<syntax::Model>(statement), &statement == file.statements.data());
      }
    }
    open_.pop_back();
  }

  void checkLabel(const Tree& file, const Token& label,
                  std::unordered_map<std::string_view, uint32_t>& labels) {
    const auto [first, isNew] = labels.emplace(file.text(label), label.span.begin);
    if (isNew) return;
    report(file, Code::DuplicateLabel, label.span,
           fmt::format("the label {} is already on line {}", quote(file.text(label)),
                       file.source->locate(first->second).line),
           "give this gene another label, or none");
  }

  void checkModel(const Tree& file, const syntax::Model& statement, bool isFirst) {
    if (!isFirst) {
      report(file, Code::BadModel, statement.span, "`model` is not the first statement",
             "move it to the top of the file");
      return;
    }
    if (!statement.name.isValid()) return;
    const std::string_view name = file.text(statement.name);
    const std::optional<ir::Model> named = ir::parseModel(name);
    if (!named) {
      report(file, Code::BadModel, statement.name.span, fmt::format("there is no model {}", quote(name)),
             syntax::modelHint());
    } else if (&file == &module_.root()) {
      module_.genome = ir::Genome(*named);
    } else if (named != model()) {
      report(file, Code::BadModel, statement.name.span,
             fmt::format("this file is for the {} model, and is used by a genome for the {} model",
                         nameOf(*named), nameOf(model())),
             {});
    }
  }

  ir::Model model() const { return module_.genome.model(); }

  void follow(const Tree& file, const Token& token) {
    const bool wasComplete = std::exchange(namesComplete_, false);
    if (!token.isValid()) return;
    const std::string_view path = syntax::unquote(file.text(token));
    const auto refuse = [&](Code code, std::string message, std::string hint) {
      report(file, code, token.span, std::move(message), std::move(hint));
    };
    const std::optional<std::string> name =
        provider_ == nullptr ? std::nullopt : provider_->find(file.source->name(), path);
    if (!name) {
      return refuse(Code::BadUse, fmt::format("there is no file {}", quote(path)),
                    "it is looked for beside this file, and then in the standard library");
    }
    if (included_.empty()) included_[provider_->identify(module_.root().source->name())] = 0;
    const auto [known, isNew] = included_.emplace(provider_->identify(*name), module_.files.size());
    if (!isNew) {
      namesComplete_ = wasComplete;
      const Tree& used = module_.files[known->second];
      module_.inclusions.push_back({&file, token.span, &used});
      if (std::ranges::count(open_, &used) > 0)
        refuse(Code::BadUse, fmt::format("{} leads back to this file", quote(path)),
               "move what both need into a third file");
      return;
    }
    if (open_.size() > kMaxUseDepth || module_.files.size() >= kMaxFiles ||
        bytes_ > kGenomeLimitInMiB << 20) {
      included_.erase(known);
      return refuse(Code::OverLimit,
                    fmt::format("`use` is limited to {} levels, {} files and {} MiB in all", kMaxUseDepth,
                                withCommas(kMaxFiles), kGenomeLimitInMiB),
                    {});
    }
    try {
      SourcePtr source = provider_->read(*name);
      namesComplete_ = wasComplete;
      include(std::move(source), token.span);
    } catch (const Error& error) {
      included_.erase(known);
      refuse(Code::BadUse, error.message(), {});
    }
  }

  void define(const Tree& file, const syntax::Let& let) {
    const std::optional<ir::Operand> value = resolve(file, let.value, ir::kMaxGain);
    if (!let.name.isValid()) return;
    const std::string_view name = file.text(let.name);
    if (!isName(name) || isReservedName(name)) {
      report(file, Code::ReservedName, let.name.span, fmt::format("{} has a meaning of its own", quote(name)),
             "choose another name");
      if (ir::parseSubstrate(name)) return;
    }
    const auto [entry, isNew] = names_.emplace(name, module_.names.size());
    module_.mentions.push_back({&file, let.name.span, value, entry->second, true});
    if (isNew) return module_.names.push_back({&file, &let, value});

    // Two files may agree on a name, so that each can also stand alone.
    const Module::Name& first = module_.names[entry->second];
    if (first.file != &file && first.value == value) return;
    report(file, Code::DuplicateName, let.name.span,
           fmt::format("{} is already defined on line {}{}", quote(name),
                       first.file->source->locate(first.syntax->span.begin).line,
                       first.file == &file ? "" : " of " + printable(first.file->source->name())),
           "choose another name");
  }

  // The second pass checks the genes, with every name known.

  /// `subject` starts the message, and `value` is the number, if it could be read.
  void reportBadNumber(const Tree& file, Span span, std::string_view subject, std::optional<float> value,
                       float maxNumber) {
    report(
        file, Code::BadNumber, span,
        fmt::format("{} is not a number from 0 to {}", subject, withCommas(static_cast<uint64_t>(maxNumber))),
        std::string(maxNumber == 1 && value > 1 ? traitsOf(model()).largeNumberHint
                                                : "write one such as `0.25`"));
  }

  std::optional<ir::Operand> resolveNumber(const Tree& file, const Token& token, float maxNumber) {
    const std::optional<float> value = parseNumber<float>(file.text(token));
    if (value && *value >= 0 && *value <= maxNumber)
      return ir::Operand::number(*value + 0.0F);  // -0 becomes 0.
    reportBadNumber(file, token.span, quote(file.text(token)), value, maxNumber);
    return std::nullopt;
  }

  /// The value of an operand or of a `let`, or nothing where it has an error.
  std::optional<ir::Operand> resolve(const Tree& file, const Token& token, float maxNumber) {
    if (!token.isValid()) return std::nullopt;
    Module::Mention& mention = module_.mentions.emplace_back(lookUp(file, file.withoutAt(token), maxNumber));
    mention.followsAt = token.type == TokenType::Receptor;
    if (!mention.value) return std::nullopt;
    const ir::Operand value = *mention.value;
    if (mention.followsAt && !value.is(ir::kCellTypes)) {
      report(file, Code::WrongOperand, token.span,
             fmt::format("{} is {}, but `@` takes a cell type", quote(file.source->text(mention.span)),
                         describe(value.kind())),
             "write a receptor as in `ADD[@spt0]`");
      return std::nullopt;
    }
    if (value.is(ir::Kind::Number) && value.value() > maxNumber) {
      reportBadNumber(file, token.span,
                      fmt::format("{}, which is {},", quote(file.text(token)), spell(value)), value.value(),
                      maxNumber);
      return std::nullopt;
    }
    return mention.operand();
  }

  /// Reads a number, a substrate or a name from a `let`.
  Module::Mention lookUp(const Tree& file, const Token& token, float maxNumber) {
    const std::string_view word = file.text(token);
    Module::Mention mention{&file, token.span};
    if (token.type == TokenType::Number) {
      mention.value = resolveNumber(file, token, maxNumber);
    } else if (const std::optional<ir::SubstrateName> name = ir::parseSubstrate(word);
               name && name->overLimit) {
      report(file, Code::OverLimit, token.span,
             fmt::format("the index of {} is over the limit of {}", quote(word),
                         withCommas(ir::kMaxSubstrateIndex)),
             "use a lower one");
    } else if (name) {
      mention.value = name->substrate;
    } else if (const auto defined = names_.find(word); defined != names_.end()) {
      mention.name = defined->second;
      mention.value = module_.names[mention.name].value;
    } else if (namesComplete_) {
      const bool suggests = module_.diagnostics.size() < kMaxSuggestions;
      reportUnknown(
          file, Code::UnknownName, token, fmt::format("there is no substrate or name {}", quote(word)),
          suggests ? similarOperand(word, module_.names) : std::nullopt,
          open_.empty() ? "write a substrate such as `ip0`, or define the name with `let`"
                        : "a `let` takes a substrate, a receptor, a number, or a name from above it");
    }
    return mention;
  }

  /// Reports something that this genome's model lacks, and names the first model that `hasIt`.
  template <class Test>
  void reportWrongModel(const Tree& file, const Token& token, Test hasIt) {
    const auto owner = std::ranges::find_if(ir::kModels, hasIt);
    NEURULA_ASSERT(owner != ir::kModels.end());
    report(file, Code::WrongModel, token.span,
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
    reportUnknown(file, Code::UnknownOperation, item.operation,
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
    report(file, Code::MisplacedItem, item.span,
           fmt::format("{} is {}", quote(file.text(item.operation)),
                       amongAtoms ? "a command, but stands among the atoms"
                                  : "an atom, but stands among the commands"),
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
        resolve(file, item.operand, takesNumber ? info(*op, model()).operand.maxNumber : ir::kMaxGain);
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
      report(
          file, Code::WrongOperand, item.operand.span,
          fmt::format("{} is {}, but {}", quote(file.text(item.operand)), describe(operand->kind()), takes),
          hint);
    } else {
      report(file, Code::MissingOperand, item.span, takes + ", in square brackets", hint);
    }
    return false;
  }

  uint32_t repeatsOf(const Tree& file, const syntax::Item& item, ir::Op op) {
    if (!item.count.isValid()) return 1;
    const std::string_view text = file.text(item.count);
    const uint32_t count =
        std::ranges::all_of(text, isDigit) ? parseNumber<uint32_t>(text).value_or(~uint32_t{0}) : 0;
    if (count > 0 && !info(op).isAtom()) return std::min(count, ir::kMaxItemsInGene + 1);
    report(file, Code::BadRepeat, item.count.span,
           info(op).isAtom() ? "an atom cannot be repeated" : fmt::format("{} is not a count", quote(text)),
           "repeat a command a whole number of times, as in `EXT*8`");
    return 1;
  }

  /// Whether the item is an operand that lost its brackets, as in `ADD eNT`.
  bool isLooseOperand(const Tree& file, const syntax::Item& item) const {
    const std::string_view word = file.text(item.operation);
    return !item.bracketed && (ir::parseSubstrate(word) || names_.contains(word));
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
      const uint32_t repeats = repeatsOf(file, item, *op);
      if (!placed || !typed || !operand || checked.size() > ir::kMaxItemsInGene) continue;
      for (uint32_t n = 0; n < repeats; ++n) {
        checked.push_back({*op, *operand});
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
      report(*file, Code::OverLimit, gene->span,
             fmt::format("this gene is over the limit of {}", counted(ir::kMaxItemsInGene, "item")),
             "split it into several");
      module_.items.resize(module_.genome.items().size());
      atoms_.clear();
      commands_.clear();
    }
    if (module_.genome.size() == ir::kMaxGenes || module_.items.size() > ir::kMaxItems) {
      report(*file, Code::OverLimit, gene->span,
             fmt::format("a genome is limited to {} and {}", counted(ir::kMaxGenes, "gene"),
                         counted(ir::kMaxItems, "item")),
             {});
      module_.items.resize(module_.genome.items().size());
      return false;
    }
    module_.genome.append({atoms_, commands_});
    return true;
  }

  const FileProvider* provider_;
  Module module_;
  std::map<std::string, size_t> included_;  ///< A file's identity, and its place in the module.
  std::vector<const Tree*> open_;           ///< The chain of files whose `use` is being followed.
  size_t bytes_ = 0;
  std::unordered_map<std::string_view, uint32_t> names_;
  bool namesComplete_ = true;  ///< False after a failed `use`, whose file might have defined any name.
  std::vector<ir::Item> atoms_, commands_;
};

}  // namespace

void Module::sortDiagnostics() {
  if (diagnostics.empty()) return;
  std::map<const Source*, size_t> order;
  for (const Tree& file : files) order.emplace(file.source.get(), order.size());
  std::ranges::stable_sort(
      diagnostics, {}, [&](const Diagnostic& d) { return std::pair(order[d.source.get()], d.span.begin); });
}

Module check(SourcePtr source, const FileProvider* files) { return Checker(files).run(std::move(source)); }

void checkAgainstWorld(Module& module, ir::Periphery periphery) {
  const ir::Periphery named = namedPeriphery(module.genome);
  const ir::ModelTraits& traits = traitsOf(module.genome.model());
  for (const Module::Mention& mention : module.mentions) {
    if (mention.name != Module::kNoName || !mention.value || periphery.has(*mention.value)) continue;
    if (!named.has(*mention.value)) continue;  // Only a `let` that no gene uses has it.
    Diagnostic diagnostic{Code::NotInWorld, mention.file->source, mention.span};
    const bool isSensor = mention.value->is(ir::Kind::SensorType);
    const bool isReward = mention.value->is(ir::Kind::RewardType);
    diagnostic.message =
        fmt::format("there is no {}: the world has {}", quote(mention.file->source->text(mention.span)),
                    isReward ? "no reward sensor"
                             : counted(isSensor ? periphery.sensors : periphery.actuators,
                                       isSensor ? traits.sensorNoun : traits.actuatorNoun));
    diagnostic.hint = isReward
                          ? "set `reward_sensor` to true"
                          : "they are numbered from 0, and the world or its schedule says how many there are";
    addError(module.diagnostics, std::move(diagnostic));
  }
  module.sortDiagnostics();
}

bool isReservedName(std::string_view name) {
  return syntax::keywordOf(name) || ir::parseOperation(name) || ir::parseSubstrate(name);
}

}  // namespace neurula
