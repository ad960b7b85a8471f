#pragma once

#include "runtime/embryo/nursery.hpp"
#include "toolchain/score.hpp"

namespace neurula {

struct EmbryoCandidate {
  ir::Genome genome;
  std::shared_ptr<const embryo::World> world;
};

using EmbryoSink = std::function<void(size_t candidate, uint64_t seed, const embryo::Outcome&)>;

/// Lives every candidate with every seed. `sink` gets the outcomes one at a time, in order of candidate and
/// then of seed.
void score(std::span<const EmbryoCandidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
           const EmbryoSink& sink);

}  // namespace neurula
