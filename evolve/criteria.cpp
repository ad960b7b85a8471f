#include "evolve/criteria.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace neurula::evolve {

namespace {

/// Small sizes are quick, but they mislead: a network can be right at 2, 8 and 16 segments, and wrong at 3
/// or 33.
constexpr std::array<uint32_t, 4> kSmallSizes{2, 3, 4, 8};
constexpr std::array<uint32_t, 3> kLargeSizes{13, 33, 64};

}  // namespace

void Criteria::add(const std::shared_ptr<const World>& world, bool isGiven, std::optional<size_t> smaller) {
  Scenario& scenario = scenarios_.emplace_back(Scenario{.world = world,
                                                        .baseline = world->constantBaseline(),
                                                        .isScored = world->isScored(),
                                                        .smaller = smaller});
  if (isUsers_ && isGiven) {
    if (world->goal.expectations) scenario.expectations = *world->goal.expectations;
  } else if (const std::optional<Expectation> rule = world->goal.rule()) {
    scenario.expectations = {*rule};
  }
  for (const Expectation& expectation : scenario.expectations) seeds_ = std::max(seeds_, expectation.seeds);
  hasGoal_ |= !scenario.expectations.empty();
  dependsOnSeed_ |= world->dependsOnSeed();
  const ir::Periphery cells = world->periphery();
  periphery_.sensors = std::min(periphery_.sensors, cells.sensors);
  periphery_.actuators = std::min(periphery_.actuators, cells.actuators);
  periphery_.rewardSensor = periphery_.rewardSensor && cells.rewardSensor;
}

Criteria::Criteria(std::span<const NamedWorld> worlds)
    : firstWorld_(worlds.front().world), periphery_(firstWorld_->periphery()) {
  isUsers_ = std::ranges::any_of(
      worlds, [](const NamedWorld& each) { return each.world->goal.expectations != nullptr; });
  std::vector<std::optional<size_t>> largestSoFar(worlds.size());
  const auto addSizes = [&](size_t index, std::span<const uint32_t> sizes) {
    for (const uint32_t segments : sizes)
      if (const std::shared_ptr<const World> sized = worlds[index].world->withSegments(segments))
        add(sized, false, std::exchange(largestSoFar[index], scenarios_.size()));
  };
  for (size_t index = 0; index < worlds.size(); ++index) {
    addSizes(index, kSmallSizes);
    if (!largestSoFar[index] || isUsers_) add(worlds[index].world, true, largestSoFar[index]);
  }
  measured_ = scenarios_.size();
  for (size_t index = 0; index < worlds.size(); ++index) {
    addSizes(index, kLargeSizes);
    if (largestSoFar[index] && !isUsers_) add(worlds[index].world, true, largestSoFar[index]);
  }

  seeds_ = livesFor(seeds_);
  for (Scenario& scenario : scenarios_) {
    for (Expectation& expectation : scenario.expectations) {
      expectation.seeds = seeds_;
      for (const Claim& claim : expectation.claims) scenario.query.claims.push_back(&claim);
    }
  }
}

double Criteria::negligibleError() const {
  constexpr double kOfClasses = 0.02, kOfNumbers = 3e-4;
  const Goal& goal = firstWorld().goal;
  if (!goal.isDataSet) return 0;
  return goal.hasBinaryTolerances() ? kOfClasses / static_cast<double>(goal.tolerances.size()) : kOfNumbers;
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
