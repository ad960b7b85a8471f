#pragma once

#include <functional>

#include "runtime/lattice/gene_activity.hpp"
#include "runtime/world/nursery.hpp"

namespace neurula {

/// What each gene did in one life.
struct Census {
  Outcome outcome;
  std::vector<GeneActivity::Record> genes;
  bool cutShort = false;
};

/// Lives the genome as it is written. `goesOn` is asked after each step, with the number of steps so far.
Census takeCensus(const ir::Genome& genome, std::shared_ptr<const World> world, uint64_t seed,
                  const std::function<bool(uint64_t)>& goesOn);

}  // namespace neurula
