#pragma once

#include <cmath>

#include "evolve/breeding/body_plan.hpp"
#include "evolve/lattice/evaluator.hpp"
#include "evolve/lineage.hpp"

namespace neurula::evolve {

/// How much one genome's results differ from life to life, pooled over the genomes that have lived more than
/// once. Old lives count for less and less.
class Noise {
 public:
  /// Takes the squared distances of a repeated life from its genome's means.
  void add(double errorSquare, double fitnessSquare);

  /// Standard deviations: of the overall error, and of fitness.
  double ofError() const;
  double ofFitness() const;
  bool isValid() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(errorSquares_, fitnessSquares_, count_);
  }

 private:
  double errorSquares_ = 0, fitnessSquares_ = 0, count_ = 0;
};

/// A genome with its descent, which has yet to live.
struct Heir {
  ir::Genome genome;
  Lineage lineage;

  /// Whether an island with this evaluator could have made it.
  bool isValid(const Evaluator& evaluator) const {
    return evaluator.criteria().admits(genome) && lineage.isValid();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genome, lineage);
  }
};

/// A genome in the default method's population, with the means of its lives.
struct Individual {
  ir::Genome genome;
  Lineage lineage;
  Objectives errors;
  double fitness = 0;
  double surplus = 0;
  uint32_t lives = 0;
  uint32_t passes = 0;  ///< For how many of its first lives in a row it was on course for the goal.
  uint32_t neurons = 0;
  mutable std::optional<BodyPlan> plan;  ///< Worked out when it first breeds, and not stored.

  /// Takes one more life into its means, and into `noise` if it is not its first.
  void record(const Assessment& life, Noise& noise);
  /// Whether its lives so far meet the goal on average.
  bool isOnCourse() const { return surplus >= 0; }
  /// Its fitness, less one standard error where single lives have this standard deviation.
  double cautiousFitness(double deviation) const { return fitness - deviation / std::sqrt(lives); }
  /// Roughly what a life of it costs.
  size_t bulk() const { return genome.items().size() + size_t{8} * neurons; }
  /// Whether an island with this evaluator could have made it.
  bool isValid(const Evaluator& evaluator) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genome, lineage, errors, fitness, surplus, lives, passes, neurons);
  }
};

}  // namespace neurula::evolve
