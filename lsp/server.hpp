#pragma once

#include <cstdio>

namespace neurula::lsp {

/// Speaks the Language Server Protocol until `exit` or the end of the input. Returns whether the client had
/// asked it to shut down first.
bool serve(std::FILE* input, std::FILE* output);

}  // namespace neurula::lsp
