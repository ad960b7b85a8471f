#pragma once

#include "evolve/embryo/encoding.hpp"
#include "evolve/search.hpp"

namespace neurula::evolve {

/// All that decides the course of a search in the embryo model, besides its number of islands.
struct EmbryoProblem {
  std::shared_ptr<const embryo::World> world;
  bool isDirect = false;
  EmbryoSettings settings;
  uint64_t seed = 0;
  /// In place of the tuned learner, to compare with it.
  std::function<std::unique_ptr<embryo::Learner>()> makeLearner;
};

/// `engine` must outlive the search. A contender's merit is minus its mean number of epochs, less a fraction
/// that tells apart those that take as long.
std::unique_ptr<Search> makeEmbryoSearch(EmbryoProblem problem, const Engine& engine);

}  // namespace neurula::evolve
