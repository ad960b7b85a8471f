#include "evolve/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace neurula::evolve {

Measurement::Measurement(const Criteria& criteria)
    : criteria_(&criteria), totals_(criteria.measuredScenarios().size()) {
  for (const Criteria::Scenario& scenario : criteria.measuredScenarios())
    for (const Expectation& expectation : scenario.expectations) verdicts_.emplace_back(expectation);
}

void Measurement::add(std::span<const LifeRequest* const> scenarios) {
  LifeScore score{scenarios.front()->seed};
  Sample fitness, merit;
  auto verdict = verdicts_.begin();
  for (size_t index = 0; index < scenarios.size(); ++index) {
    const Criteria::Scenario& scenario = criteria_->scenarios()[index];
    const LifeRequest& life = *scenarios[index];
    const Outcome& outcome = life.outcome.value();
    std::span failures(life.findings.failures);
    for (const Expectation& expectation : scenario.expectations) {
      verdict++->add(life.seed, outcome, failures.first(expectation.claims.size()));
      failures = failures.subspan(expectation.claims.size());
    }
    score.passes &= criteria_->surplus(index, life) >= 0;
    score.neurons = std::max(score.neurons, outcome.neurons);
    if (!scenario.isScored) continue;

    fitness.add(outcome.fitness);
    merit.add(scenario.world->merit(outcome));
    totalReward_.add(outcome.totalReward);
    totals_[index].fitness.add(outcome.fitness);
    totals_[index].worstError.add(outcome.worstError);
    for (size_t measure = 0; measure < measures_.size(); ++measure)
      measures_[measure].add(outcome.measures[measure]);
  }
  fitness_.add(score.fitness = fitness.mean());
  merit_.add(score.merit = merit.mean());
  neurons_.add(score.neurons);
  scores_.push_back(score);
}

Figures Measurement::figures() const {
  Figures figures{.lives = static_cast<uint32_t>(lives()),
                  .passed = static_cast<uint32_t>(std::ranges::count_if(scores_, &LifeScore::passes)),
                  .fitness = fitness_.mean(),
                  .merit = merit_.mean(),
                  .totalReward = totalReward_.mean(),
                  .neurons = neurons_.mean(),
                  .beatsConstant = lives() == 0 || beatsConstant()};
  std::ranges::transform(measures_, figures.measures.begin(), &Sample::mean);
  return figures;
}

// One scenario is enough, since another may be a control in which no genome is meant to do well.
bool Measurement::beatsConstant() const {
  bool targetsVary = false;
  for (size_t index = 0; index < totals_.size(); ++index) {
    const std::optional<ConstantBaseline>& baseline = criteria_->scenarios()[index].baseline;
    if (baseline && baseline->isBeatenBy(totals_[index].fitness.mean(), totals_[index].worstError.mean()))
      return true;
    targetsVary |= baseline.has_value();
  }
  return !targetsVary;
}

bool Measurement::holds() const {
  return criteria_->hasGoal() && lives() >= criteria_->seeds() && beatsConstant() &&
         std::ranges::all_of(verdicts_, &Verdict::holds);
}

bool Measurement::holdsClearly() const {
  return holds() && std::ranges::all_of(verdicts_, &Verdict::holdsClearly);
}

double Measurement::roomOfReturns() const {
  constexpr double kEpisodesInTest = 100;
  const auto episodes = static_cast<double>(criteria_->firstWorld().episodesInLife());
  double room = std::numeric_limits<double>::infinity();
  for (const Verdict& verdict : verdicts_) {
    const std::optional<double> goal = verdict.expectation().meanReturn;
    const double error = verdict.returns().deviation() * std::sqrt(episodes / kEpisodesInTest);
    if (goal && error > 0) room = std::min(room, (verdict.returns().mean() - *goal) / error);
  }
  return room;
}

bool Measurement::cannotHoldClearly() const {
  return std::ranges::any_of(verdicts_, &Verdict::cannotHoldClearly) ||
         (lives() >= criteria_->seeds() && !holds());
}

}  // namespace neurula::evolve
