#pragma once

#include "evolve/search.hpp"

namespace neurula::evolve {

/// How a genome does in lives with fresh seeds: seeds that played no part in selecting it. Each figure is a
/// mean.
struct Figures {
  uint32_t lives = 0;  ///< With none, the rest mean nothing.
  uint32_t passed = 0;
  double fitness = 0;
  double merit = 0;  ///< As `World::merit` has it.
  double totalReward = 0;
  double neurons = 0;
  std::array<double, Outcome::kMostMeasures> measures{};
  /// False where the targets vary, and an output that never changes does as well.
  bool beatsConstant = true;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(lives, passed, fitness, merit, totalReward, neurons, measures, beatsConstant);
  }
};

/// The best genome of a run at some time.
struct Champion {
  Contender contender;
  Figures figures;
  bool solved = false;

  /// Takes figures from fresh seeds, into its lineage too.
  void setFigures(const Figures& measured) {
    figures = measured;
    if (figures.lives > 0) contender.lineage.correctLast(static_cast<float>(figures.fitness));
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(contender, figures, solved);
  }
};

}  // namespace neurula::evolve
