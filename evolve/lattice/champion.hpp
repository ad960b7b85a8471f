#pragma once

#include "evolve/lattice/assessor.hpp"
#include "evolve/search.hpp"

namespace neurula::evolve {

/// Strips a genome of every gene and item that does not matter, and tries it on fresh seeds. The result's
/// contender is left for the caller to fill in, but for its fitness.
struct Examination {
  ir::Genome genome;
  Champion champion;
};

Examination examineGenome(const ir::Genome& genome, Worker::Occasion occasion, uint64_t mostLives,
                          Assessor& assessor, Random random, const std::atomic<bool>& stop);

}  // namespace neurula::evolve
