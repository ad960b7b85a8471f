#include "compiler/check/lint.hpp"

#include "compiler/check/lints/allowances.hpp"
#include "compiler/check/lints/lints.hpp"
#include "compiler/ir/optimise.hpp"

namespace neurula {
namespace {

/// All that a fix must leave as it is. Without a world, the cells that a genome names are those that it gets.
auto behaviourOf(const Module& module) {
  return std::pair(canonicalHash(optimise(module.genome, ir::Observed::State)),
                   namedPeriphery(module.genome));
}

/// Takes each fix whole or not at all.
std::vector<Edit> safeEdits(const Module& module) {
  std::vector<Edit> edits;
  for (const Diagnostic& diagnostic : module.diagnostics) {
    if (!diagnostic.fix || !diagnostic.fix->keepsBehaviour || diagnostic.fix->edits.empty()) continue;
    if (edits.empty() || edits.back().span.end <= diagnostic.fix->edits.front().span.begin)
      edits.insert(edits.end(), diagnostic.fix->edits.begin(), diagnostic.fix->edits.end());
  }
  return edits;
}

}  // namespace

void lint(Module& module, LintOptions options) {
  lints::Context context(module);
  for (const auto check : {lints::neverExpressed, lints::alreadyOne, lints::weightCanVanish, lints::twoNames})
    check(context);
  if (context.isWhole())
    for (const auto check : {lints::noEffect, lints::runawayDivision, lints::noSignal, lints::unusedName})
      check(context);
  if (options.paperOnly) lints::beyondPaper(context);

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
  constexpr int kMostRounds = 16;
  Module module = check(source, files);
  if (hasErrors(module.diagnostics)) return std::string(source->text());
  const auto behaviour = behaviourOf(module);
  for (int round = 0; round < kMostRounds; ++round) {
    lint(module);
    std::vector<Edit> edits = safeEdits(module);
    if (edits.empty()) break;
    auto fixed = std::make_shared<Source>(source->name(), applyEdits(source->text(), std::move(edits)));
    module = check(fixed, files);
    // Taking text away can change what its neighbours mean, as where two genes share a line.
    if (hasErrors(module.diagnostics) || behaviourOf(module) != behaviour) break;
    source = std::move(fixed);
  }
  return std::string(source->text());
}

}  // namespace neurula
