#pragma once

#include "compiler/check/module.hpp"

namespace neurula {

/// The atom or command that `word` is most likely a misspelling of. It prefers those of the wanted sort.
std::optional<std::string> similarOperation(std::string_view word, bool wantAtom, ir::Model model);

/// The substrate or name that `word` is most likely a misspelling of. After `@`, only cell types count.
std::optional<std::string> similarOperand(std::string_view word, std::span<const Module::Name> names,
                                          bool followsAt);

/// Reports a word that has no meaning. With a `similar` one it offers that as the fix, in place of the hint.
void reportUnknown(Module& module, const syntax::Tree& file, Code code, const syntax::Token& word,
                   std::string message, const std::optional<std::string>& similar, std::string hint);

/// An item to copy, such as `GDR[spt0]`.
std::string exampleOf(ir::Op op, ir::Model model);

}  // namespace neurula
