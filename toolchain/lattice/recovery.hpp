#pragma once

#include <string>
#include <vector>

#include "runtime/lattice_life/inspection.hpp"

namespace neurula {

/// Says what injuries did in a life that has ended, and whether the organism came through them by regrowth or
/// by redundancy. For that it lives the same life again, with all growth stopped at the first injury. The
/// life must have had an injury.
std::vector<std::string> describeRecovery(const ir::Genome& genome, Inspection& life, uint64_t seed,
                                          const Outcome& outcome, const Engine& engine);

}  // namespace neurula
