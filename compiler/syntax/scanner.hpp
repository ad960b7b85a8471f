#pragma once

#include "compiler/syntax/ast.hpp"

namespace neurula::syntax {

/// Fills the tree's tokens and comments from its source, and reports characters that belong to neither.
void scan(Tree& tree);

/// For `Gene`, `let`, `model` and `use`, in any letter case.
std::optional<TokenType> keywordOf(std::string_view word);

/// The hint for a `model` statement that names no model. It lists them all.
std::string modelHint();

/// A name with its sign made plain: `MOD −` becomes `MOD-`.
std::string plainSpelling(std::string_view name);

/// A string token without its quotes.
std::string_view unquote(std::string_view text);

}  // namespace neurula::syntax
