#pragma once

#include <functional>

#include "evolve/lattice/judged_world.hpp"
#include "toolchain/lattice/stepped_life.hpp"

namespace neurula {

/// An organism at the end of its life in a world. It can be stepped further.
struct LivedOrganism {
  const ir::Genome& genome;
  const LatticeWorld& world;
  std::unique_ptr<SteppedLife> life;
  Outcome outcome;
  /// By actuator, and then by the task's situation. Where the task has no targets, only the last outputs.
  std::vector<float> outputs;
};

/// A program's own measure of a life, which takes the place of the task's.
struct OwnFitness {
  /// Higher is better. Several threads may call it at once, and what it throws ends the search. It is empty
  /// for a search whose caller lives the genomes itself.
  std::function<double(LivedOrganism)> of;
  /// The mean fitness that solves the search.
  std::optional<double> goal;
};

/// The world as a search with this fitness sees it. Throws `Error` for a data set, or another model than the
/// lattice. Its lives throw `Error` for a fitness that is not finite.
std::shared_ptr<const World> judgedBy(const OwnFitness& fitness, const World& world);

}  // namespace neurula
