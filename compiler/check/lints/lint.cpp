#include "compiler/check/lints/lint.hpp"

#include "compiler/check/lints/allowances.hpp"
#include "compiler/check/lints/rules.hpp"

namespace neurula {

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
    if (model.divisionIsUnlimited && !module.shouldFillTissue) lints::runawayDivision(context);
    lints::noSignal(context);
  }
  if (options.paperOnly && model.hasPaperNotation) lints::beyondPaper(context);

  std::vector<Diagnostic> warnings = std::move(context).warnings();
  lints::applyAllowances(module.root(), warnings);
  std::ranges::move(warnings, std::back_inserter(module.diagnostics));
  module.sortDiagnostics();
}

}  // namespace neurula
