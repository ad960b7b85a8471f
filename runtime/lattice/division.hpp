#pragma once

#include "runtime/lattice/draws.hpp"
#include "runtime/lattice/gene_activity.hpp"

namespace neurula {

/// Adds the daughters that find room, in the model's order, and clears `births`. `genes` may be null.
void deliver(Draws& births, const ir::Program& program, const RngKey& rngKey, Cells& cells,
             GeneActivity* genes);

}  // namespace neurula
