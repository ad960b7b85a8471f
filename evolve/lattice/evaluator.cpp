#include "evolve/lattice/evaluator.hpp"

#include <numeric>
#include <ranges>

#include "runtime/lattice_life/simulator.hpp"

namespace neurula::evolve {
namespace {

/// Selection slows with the number of objectives, and gains little from more than these in one scenario.
constexpr size_t kMostCases = 256;
constexpr size_t kMostClaims = 64;

const LatticeWorld& latticeOf(const Criteria::Scenario& scenario) {
  return static_cast<const LatticeWorld&>(*scenario.world);
}

/// Brings an error to the scale on which 0.5 is just not good enough.
float scaleOf(const Goal& goal, size_t actuator) {
  return Goal::kBinaryTolerance / goal.tolerances[actuator];
}

/// A scenario's whole life as one error.
float overallError(const Goal& goal, const LifeRequest& life, std::span<const float> cases) {
  const Outcome& outcome = life.outcome.value();
  if (goal.isOpenEnded()) return static_cast<float>(-outcome.totalReward);
  // The share of its time that a pole stays up starts out tiny. Roots stand in for a logarithm, whose bits
  // would depend on the machine.
  if (goal.isEpisodic) return static_cast<float>(1 - std::sqrt(std::sqrt(outcome.fitness)));

  if (!goal.hasBinaryTolerances())
    return std::accumulate(cases.begin(), cases.end(), 0.0F) / static_cast<float>(cases.size());
  // Outputs that should be high weigh as much as those that should be low, however few they are.
  const auto& [low, high] = life.errors->totals.byExpectation;
  return (low.value() + high.value()) / (low.count > 0 && high.count > 0 ? 2.0F : 1.0F);
}

}  // namespace

Evaluator::Evaluator(const Criteria& criteria, const Engine& engine) : criteria_(criteria), engine_(engine) {
  for (const Criteria::Scenario& scenario : criteria.scenarios()) {
    const LatticeWorld& world = latticeOf(scenario);
    const size_t actuators = world.tissue.actuators;
    const size_t situations =
        scenario.isScored
            ? std::min<size_t>(world.task->situations(), std::max<size_t>(1, kMostCases / actuators))
            : 0;
    scenarios_.push_back({world.makeSimulator({.engine = &engine}), situations * actuators});
    cases_ += situations * actuators +
              (criteria.isUsers() ? std::min(kMostClaims, scenario.query.claims.size()) : 0);
    scoredScenarios_ += scenario.isScored ? 1 : 0;
  }
}

Evaluator::Compiled Evaluator::compile(const ir::Genome& optimised) const {
  Compiled compiled;
  for (const Criteria::Scenario& scenario : criteria_.scenarios())
    compiled.push_back(std::make_unique<LatticeExecutable>(optimised, engine_, latticeOf(scenario), 1));
  return compiled;
}

std::span<const Assessment> Evaluator::assess(std::span<const Request> batch, const std::atomic<bool>& stop) {
  errors_.resize(std::max(errors_.size(), batch.size()));
  assessments_.resize(errors_.size());
  const std::span assessments = std::span(assessments_).first(batch.size());
  for (Assessment& assessment : assessments) {
    assessment.errors.cases.clear();
    assessment = {.surplus = std::numeric_limits<float>::max(),
                  .errors = {std::move(assessment.errors.cases)}};
  }

  std::vector<bool> beatsConstant(
      batch.size(), std::ranges::none_of(criteria_.scenarios(),
                                         [](const auto& each) { return each.baseline.has_value(); }));
  for (size_t scenario = 0; scenario < scenarios_.size(); ++scenario) {
    const Criteria::Scenario& asked = criteria_.scenarios()[scenario];
    requests_.clear();
    for (const auto& [genome, seed, neuronCap] : batch) {
      CaseErrors& errors = errors_[requests_.size()];
      errors.reset(scenarios_[scenario].cases, asked.world->periphery().actuators);
      requests_.push_back({(*genome)[scenario].get(), seed, neuronCap, &errors,
                           criteria_.isUsers() ? &asked.query : nullptr});
    }
    simulator(scenario).live(requests_, &stop);
    for (size_t index = 0; index < batch.size(); ++index)
      if (add(scenario, requests_[index], assessments[index])) beatsConstant[index] = true;
  }
  for (size_t index = 0; index < batch.size(); ++index)
    if (!beatsConstant[index]) assessments[index].surplus = std::min(-1.0, assessments[index].surplus);
  lives_ += batch.size();
  return assessments;
}

bool Evaluator::add(size_t scenario, const LifeRequest& life, Assessment& assessment) const {
  const Criteria::Scenario& asked = criteria_.scenarios()[scenario];
  const Goal& goal = asked.world->goal;
  const Outcome& outcome = life.outcome.value();
  const ir::Periphery periphery = asked.world->periphery();
  Objectives& errors = assessment.errors;

  assessment.isAbandoned |= outcome.neurons > life.neuronCap;
  assessment.surplus = std::min(assessment.surplus, criteria_.surplus(scenario, life));
  assessment.neurons = std::max(assessment.neurons, outcome.neurons);
  assessment.outputVaried |= life.errors->totals.outputVaried;
  if (asked.isScored) {
    const size_t first = errors.cases.size();
    for (size_t index = 0; const MeanError& error : life.errors->cases)
      errors.cases.push_back(error.value() * scaleOf(goal, index++ % periphery.actuators));
    const auto share = static_cast<float>(1 / scoredScenarios_);
    errors.overall += share * overallError(goal, life, std::span(errors.cases).subspan(first));
    errors.unwired += share * static_cast<float>(life.errors->totals.unwired) /
                      static_cast<float>(periphery.sensors + periphery.actuators);
    assessment.fitness += outcome.fitness / scoredScenarios_;
  }
  for (const auto& failure : life.findings.failures | std::views::take(kMostClaims))
    errors.cases.push_back(failure ? 1 : 0);
  return asked.baseline && asked.baseline->isBeatenBy(outcome.fitness, outcome.worstError);
}

}  // namespace neurula::evolve
