#pragma once

#include "evolve/champion.hpp"

namespace neurula::evolve {

/// One life of a genome, with its scenarios taken together.
struct LifeScore {
  uint64_t seed = 0;
  double fitness = 0;
  double merit = 0;
  uint32_t neurons = 0;  ///< The most in any scenario.
  bool passes = true;    ///< Whether it meets the goal, as far as one life can.
};

/// What some lives of one genome add up to, and whether they meet a search's goal.
class Measurement {
 public:
  /// `criteria` must outlive it.
  explicit Measurement(const Criteria& criteria);

  /// Takes one seed's requests, which have been lived with their scenarios' queries, in order of scenario.
  void add(std::span<const LifeRequest* const> scenarios);

  uint64_t lives() const { return scores_.size(); }
  std::span<const LifeScore> scores() const { return scores_; }
  const Sample& fitness() const { return fitness_; }
  const Sample& merit() const { return merit_; }
  Figures figures() const;

  /// These are as in `Verdict`, for all expectations at once. A genome must also beat every constant output.
  bool holds() const;
  bool holdsClearly() const;
  bool cannotHoldClearly() const;
  /// How far the mean returns are above their goals, at the least, in standard errors of a mean of 100
  /// episodes. It is infinite where no return is expected, or none has varied and all reach the goal.
  double roomOfReturns() const;

 private:
  struct ScenarioTotals {
    Sample fitness, worstError;
  };

  bool beatsConstant() const;

  const Criteria* criteria_;
  std::vector<LifeScore> scores_;
  std::vector<Verdict> verdicts_;  ///< For each scenario's expectations, in order.
  std::vector<ScenarioTotals> totals_;
  Sample fitness_, merit_, totalReward_, neurons_;
  std::array<Sample, Outcome::kMostMeasures> measures_;
};

}  // namespace neurula::evolve
