#include "compiler/check/lints/lint.hpp"

#include "compiler/check/lints/allowances.hpp"
#include "compiler/check/lints/rules.hpp"
#include "compiler/ir/optimise.hpp"

namespace neurula {
namespace {

/// All that a fix must leave as it is. Without a world, the cells that a genome names are those that it gets.
auto behaviourOf(const Module& module) {
  return std::pair(canonicalHash(optimise(module.genome, ir::Observed::State)),
                   namedPeriphery(module.genome));
}

/// The edits of the fixes that keep behaviour, in order and apart. Each such fix has just one.
std::vector<Edit> safeEdits(const Module& module) {
  std::vector<Edit> edits;
  for (const Diagnostic& diagnostic : module.diagnostics) {
    if (!diagnostic.fix || !diagnostic.fix->keepsBehaviour) continue;
    const Edit& edit = diagnostic.fix->edits.front();
    if (edits.empty() || edits.back().span.end <= edit.span.begin) edits.push_back(edit);
  }
  return edits;
}

}  // namespace

void lint(Module& module, LintOptions options) {
  lints::Context context(module);
  const ir::ModelTraits& model = traitsOf(module.genome.model());
  lints::neverExpressed(context);
  lints::alreadyOne(context);
  lints::twoNames(context);
  if (context.isWhole()) {
    lints::noEffect(context);
    lints::unusedName(context);
  }
  lints::weightCanVanish(context);
  if (context.isWhole()) {
    if (model.divisionIsUnlimited) lints::runawayDivision(context);
    lints::noSignal(context);
  }
  if (options.paperOnly && model.hasPaperNotation) lints::beyondPaper(context);

  std::vector<Diagnostic> warnings = std::move(context).warnings();
  lints::applyAllowances(module.root(), warnings);
  std::ranges::move(warnings, std::back_inserter(module.diagnostics));
  module.sortDiagnostics();
}

std::string applyEdits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, &Edit::span);
  std::string result;
  uint32_t copied = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(copied, edit.span.begin - copied)).append(edit.replacement);
    copied = edit.span.end;
  }
  return result.append(text.substr(copied));
}

std::string applySafeFixes(SourcePtr source, const FileProvider* files) {
  constexpr int kMaxTries = 32;
  Module module = check(source, files);
  if (hasErrors(module.diagnostics)) return std::string(source->text());
  const auto behaviour = behaviourOf(module);
  lint(module);
  // Taking text away can change what its neighbours mean, as where two genes share a line. Then each half of
  // the edits is tried by itself.
  std::vector<std::vector<Edit>> batches{safeEdits(module)};
  for (int tries = 0; tries < kMaxTries && !batches.empty() && !batches.back().empty(); ++tries) {
    const std::vector<Edit> edits = std::move(batches.back());
    batches.pop_back();
    auto fixed = std::make_shared<Source>(source->name(), applyEdits(source->text(), edits));
    module = check(fixed, files);
    if (!hasErrors(module.diagnostics) && behaviourOf(module) == behaviour) {
      source = std::move(fixed);
      lint(module);
      batches = {safeEdits(module)};
    } else if (const auto middle = edits.begin() + std::ssize(edits) / 2; edits.size() > 1) {
      batches.emplace_back(middle, edits.end());
      batches.emplace_back(edits.begin(), middle);
    }
  }
  return std::string(source->text());
}

}  // namespace neurula
