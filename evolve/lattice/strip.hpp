#pragma once

#include <functional>

#include "compiler/ir/genome.hpp"

namespace neurula::evolve {

/// The genome without every gene and item whose loss `accepts` allows, and with each type's genes together.
/// It keeps at least one gene. `accepts` is asked only about genomes that might behave differently.
ir::Genome stripGenome(const ir::Genome& genome, const std::function<bool(const ir::Genome&)>& accepts);

}  // namespace neurula::evolve
