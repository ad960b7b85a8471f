#pragma once

#include <functional>

#include "runtime/world/nursery.hpp"
#include "support/parallel.hpp"

namespace neurula {

/// A genome as it was written, and the world that it is to live in.
struct Candidate {
  ir::Genome genome;
  std::shared_ptr<const World> world;
};

struct Seeds {
  uint64_t first = 0;
  uint64_t count = 1;
};

using ScoreSink = std::function<void(size_t candidate, uint64_t seed, const Outcome&)>;

/// Lives every candidate with every seed. `sink` gets the outcomes on this thread, in order of candidate and
/// then of seed. Memory does not grow with the number of lives.
void score(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& sink);

}  // namespace neurula
