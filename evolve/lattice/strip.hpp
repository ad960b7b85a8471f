#pragma once

#include <functional>

#include "compiler/ir/genome.hpp"

namespace neurula::evolve {

/// Gives a genome without what is known to make no difference.
using Optimiser = std::function<ir::Genome(const ir::Genome&)>;

/// The genome without every gene and item whose loss `accepts` allows, and with each type's genes together.
/// It keeps at least one gene. `accepts` is asked only about genomes that differ once they are `optimised`.
ir::Genome stripGenome(const ir::Genome& genome, const std::function<bool(const ir::Genome&)>& accepts,
                       const Optimiser& optimised);

}  // namespace neurula::evolve
