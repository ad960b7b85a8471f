#include "evolve/criteria.hpp"

#include <algorithm>
#include <limits>

namespace neurula::evolve {

Criteria::Criteria(std::span<const NamedWorld> worlds) : periphery_(worlds.front().world->periphery()) {
  isUsers_ = std::ranges::any_of(
      worlds, [](const NamedWorld& each) { return each.world->goal.expectations != nullptr; });
  for (const auto& [name, world] : worlds) {
    Scenario& scenario = scenarios_.emplace_back(
        Scenario{.world = world, .baseline = world->constantBaseline(), .isScored = world->isScored()});
    if (world->goal.expectations) scenario.expectations = *world->goal.expectations;
    if (const std::optional<Expectation> rule = world->goal.rule(); rule && !isUsers_)
      scenario.expectations = {*rule};
    for (const Expectation& expectation : scenario.expectations) seeds_ = std::max(seeds_, expectation.seeds);
    hasGoal_ |= !scenario.expectations.empty();

    const ir::Periphery cells = world->periphery();
    periphery_ = {std::min(periphery_.sensors, cells.sensors),
                  std::min(periphery_.actuators, cells.actuators),
                  periphery_.rewardSensor && cells.rewardSensor};
  }
  for (Scenario& scenario : scenarios_) {
    for (Expectation& expectation : scenario.expectations) {
      expectation.seeds = seeds_;
      for (const Claim& claim : expectation.claims) scenario.query.claims.push_back(&claim);
    }
  }
}

bool Criteria::admits(const ir::Genome& genome) const {
  return std::ranges::all_of(scenarios_, [&](const Scenario& each) { return each.world->admits(genome); });
}

double Criteria::surplus(size_t scenario, const LifeRequest& life) const {
  if (!hasGoal_) return -1;
  const Outcome& outcome = life.outcome.value();
  double least = std::numeric_limits<float>::max();
  std::span failures(life.findings.failures);
  for (const Expectation& expectation : scenarios_[scenario].expectations) {
    if (expectation.meanReturn) least = std::min(least, outcome.totalReward - *expectation.meanReturn);
    if (expectation.claims.empty()) continue;
    bool holds = scenarios_[scenario].world->goal.passes(outcome);
    if (isUsers_) {
      holds = std::ranges::none_of(failures.first(expectation.claims.size()),
                                   [](const auto& seen) { return seen.has_value(); });
      failures = failures.subspan(expectation.claims.size());
    }
    least = std::min(least, (holds ? 1 : 0) - expectation.share);
  }
  return least;
}

}  // namespace neurula::evolve
