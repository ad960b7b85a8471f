// Turns syntax trees into the typed IR. It goes on after an error, and leaves out only the item that has it,
// so that one run reports every error and an editor can still work with the rest.
#include "compiler/check/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "compiler/check/genes.hpp"
#include "compiler/check/name_table.hpp"
#include "compiler/syntax/parser.hpp"
#include "compiler/syntax/scanner.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using syntax::Token;
using syntax::Tree;

constexpr size_t kMaxUseDepth = 32;
constexpr size_t kMaxFiles = 1000;

/// Reads the files and their names first, and checks the genes when every name is known.
class Checker {
 public:
  explicit Checker(const FileProvider* provider) : provider_(provider) {}

  Module run(SourcePtr source) && {
    include(std::move(source), {});
    names_.finishDefinitions();
    checkGenes(module_, names_);
    module_.sortDiagnostics();
    NEURULA_ASSERT(module_.genes.size() == module_.genome.size());
    NEURULA_ASSERT(module_.items.size() == module_.genome.items().size());
    return std::move(module_);
  }

 private:
  /// Parses a file, and goes through its statements in order, following each `use`.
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
        names_.define(file, *let);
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
    module_.report(file, Code::DuplicateLabel, label.span,
                   fmt::format("the label {} is already on line {}", quote(file.text(label)),
                               file.source->locate(first->second).line),
                   "give this gene another label, or none");
  }

  void checkModel(const Tree& file, const syntax::Model& statement, bool isFirst) {
    if (!isFirst) {
      module_.report(file, Code::BadModel, statement.span, "`model` is not the first statement",
                     "move it to the top of the file");
      return;
    }
    if (!statement.name.isValid()) return;
    const std::string_view name = file.text(statement.name);
    const std::optional<ir::Model> named = ir::parseModel(name);
    if (!named) {
      module_.report(file, Code::BadModel, statement.name.span,
                     fmt::format("there is no model {}", quote(name)), syntax::modelHint());
    } else if (&file == &module_.root()) {
      module_.genome = ir::Genome(*named);
    } else if (named != model()) {
      module_.report(file, Code::BadModel, statement.name.span,
                     fmt::format("this file is for the {} model, and is used by a genome for the {} model",
                                 nameOf(*named), nameOf(model())),
                     {});
    }
  }

  ir::Model model() const { return module_.genome.model(); }

  void follow(const Tree& file, const Token& token) {
    const bool wasComplete = std::exchange(names_.isComplete, false);
    if (!token.isValid()) return;
    const std::string_view path = syntax::unquote(file.text(token));
    const auto refuse = [&](Code code, std::string message, std::string hint) {
      module_.report(file, code, token.span, std::move(message), std::move(hint));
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
      names_.isComplete = wasComplete;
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
      names_.isComplete = wasComplete;
      include(std::move(source), token.span);
    } catch (const Error& error) {
      included_.erase(known);
      refuse(Code::BadUse, error.message(), {});
    }
  }

  const FileProvider* provider_;
  Module module_;
  NameTable names_{module_};
  std::map<std::string, size_t> included_;  ///< A file's identity, and its place in the module.
  std::vector<const Tree*> open_;           ///< The chain of files whose `use` is being followed.
  size_t bytes_ = 0;
};

}  // namespace

Module check(SourcePtr source, const FileProvider* files) { return Checker(files).run(std::move(source)); }

void checkAgainstWorld(Module& module, ir::Periphery periphery) {
  module.shouldFillTissue = periphery.isToBeFilled;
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

}  // namespace neurula
