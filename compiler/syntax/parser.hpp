#pragma once

#include "compiler/syntax/ast.hpp"

namespace neurula::syntax {

/// Never fails: a file with errors gives all that could be read of it. Any number of threads may call it.
Tree parse(SourcePtr source);

}  // namespace neurula::syntax
