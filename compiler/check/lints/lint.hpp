#pragma once

#include "compiler/check/checker.hpp"

namespace neurula {

struct LintOptions {
  bool paperOnly = false;  ///< Also point out each use of what the paper's notation lacks.
};

/// Adds warnings for the module's own file, but for those that its comments allow. Where it has errors, only
/// lints that look at one gene alone are run, since an item that is missing would mislead the others.
void lint(Module& module, LintOptions options = {});

}  // namespace neurula
