// Each lint has a file of its own, and an entry in compiler/syntax/diagnostics.def.
#pragma once

#include "compiler/check/lints/context.hpp"

namespace neurula::lints {

void neverExpressed(Context& context);
void noEffect(Context& context);
void alreadyOne(Context& context);
void runawayDivision(Context& context);
void weightCanVanish(Context& context);
void noSignal(Context& context);
void unusedName(Context& context);
void twoNames(Context& context);
void beyondPaper(Context& context);

/// Why a substrate is never present, as a clause: "no gene that can fire makes `ip0`".
std::string whyAbsent(const Context& context, const ir::Item& item);

}  // namespace neurula::lints
