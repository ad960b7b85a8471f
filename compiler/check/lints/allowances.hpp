#pragma once

#include "compiler/syntax/ast.hpp"

namespace neurula::lints {

/// Takes out the warnings that comments allow, and adds one for each name in such a comment that is no
/// lint's.
/// `# allow: NAME, ...` covers the statement that it stands in, beside or above, and `# allow-file:` the
/// file.
void applyAllowances(const syntax::Tree& file, std::vector<Diagnostic>& warnings);

}  // namespace neurula::lints
