#pragma once

#include "compiler/syntax/ast.hpp"

namespace neurula::lints {

/// Takes out the warnings that comments allow, and adds a warning for each unknown lint that they name.
/// `# allow: NAME, ...` covers the statement that it stands in, beside or above. `# allow-file:` covers the
/// file.
void applyAllowances(const syntax::Tree& file, std::vector<Diagnostic>& warnings);

}  // namespace neurula::lints
