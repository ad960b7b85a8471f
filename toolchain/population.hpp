#pragma once

#include "toolchain/embryo/score.hpp"
#include "toolchain/loader.hpp"

namespace neurula {

/// A genome of either model, and a world of the same.
struct Entrant {
  ir::Genome genome;
  AnyWorld world;
};

/// Lives every entrant with every seed, and gives the outcomes to their model's sink, in the entrants' order.
void score(std::vector<Entrant> entrants, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& organisms, const EmbryoSink& embryos, const std::atomic<bool>* stop = nullptr);

}  // namespace neurula
