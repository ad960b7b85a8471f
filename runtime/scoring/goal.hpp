// What "solved" means. `evolve`, `test` and Python all ask here, for every model.
#pragma once

#include <memory>

#include "runtime/scoring/expectation.hpp"

namespace neurula {

/// What a world asks of a genome. The task has a rule of its own, and the world's expectations take the place
/// of that rule.
struct Goal {
  /// How far an output may be from a target of 0 or 1.
  static constexpr float kBinaryTolerance = 0.5F;

  /// For each actuator: an output is right when it is less than this from its target.
  std::vector<float> tolerances;
  /// Whether a life is an episode, which is judged by its return and has no targets.
  bool isEpisodic = false;
  /// Whether the targets are a sample of data, which a genome is to predict and need not match in every row.
  bool isDataSet = false;
  /// What solves a data set: the accuracy or the R² of the rows that validate.
  struct Validation {
    size_t measure;  ///< Its place in `Outcome::measures`.
    std::string_view name;
    double least;
    double ofConstant;  ///< What a constant prediction gets there, which must be beaten too.
  };
  /// Without it, nothing solves a data set.
  std::optional<Validation> validation;
  /// What the returns of episodes must reach on average. Without it, nothing solves such a task.
  std::optional<double> meanReturn;
  /// The most that one episode can return, where that is known.
  std::optional<double> highestReturn;
  /// Null where the world has none for this scenario.
  std::shared_ptr<const std::vector<Expectation>> expectations;

  /// Whether returns have no known scale, so that only comparing them says how good one is.
  bool isOpenEnded() const { return isEpisodic && !highestReturn; }
  /// Whether every actuator has `kBinaryTolerance`.
  bool hasBinaryTolerances() const;
  /// Whether one life meets the task's own rule.
  bool passes(const Outcome& outcome) const;
  /// The task's own rule over many lives. Nothing for episodes or a data set with no goal.
  std::optional<Expectation> rule() const;
};

/// The best that an output which never changes can do on a task whose targets vary.
struct ConstantBaseline {
  double fitness = 0;
  float worstError = 0;

  /// Whether lives with these means do better than any constant, on average or at their worst.
  bool isBeatenBy(double meanFitness, double meanWorstError) const;
};

}  // namespace neurula
