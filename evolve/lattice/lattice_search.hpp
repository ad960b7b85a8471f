#pragma once

#include "evolve/lattice/settings.hpp"
#include "evolve/search.hpp"
#include "runtime/world/nursery.hpp"

namespace neurula::evolve {

/// All that decides the course of a search in the lattice model, besides its number of islands.
struct LatticeProblem {
  std::shared_ptr<const World> world;
  Method method = Method::Lexicase;
  LatticeSettings settings;
  uint64_t seed = 0;
  std::optional<ir::Genome> ancestor;  ///< In place of random founders.
};

/// `engine` must outlive the search.
std::unique_ptr<Search> makeLatticeSearch(LatticeProblem problem, const Engine& engine);

}  // namespace neurula::evolve
