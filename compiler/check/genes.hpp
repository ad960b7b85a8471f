#pragma once

#include "compiler/check/name_table.hpp"

namespace neurula {

/// Type-checks each of the module's `genes`, and appends it to the module's genome without the items that
/// have errors. Genes past the limits are reported and left out.
void checkGenes(Module& module, NameTable& names);

}  // namespace neurula
