#pragma once

#include "compiler/syntax/ast.hpp"

namespace neurula::syntax {

/// The file in its canonical layout and spellings, with every comment, every label and each gene's form kept.
/// The tree must have no syntax errors.
std::string format(const Tree& tree);

}  // namespace neurula::syntax
