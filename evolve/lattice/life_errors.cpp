#include "evolve/lattice/life_errors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/lattice_life/world.hpp"

namespace neurula::evolve {

size_t casesIn(const World& world, size_t most) {
  const auto* lattice = dynamic_cast<const LatticeWorld*>(&world);
  const size_t actuators = world.goal.tolerances.size();
  if (lattice == nullptr || !lattice->task || actuators == 0) return 0;
  return actuators * std::min<size_t>(lattice->task->situations(), std::max<size_t>(1, most / actuators));
}

void appendCaseErrors(const Goal& goal, const CaseErrors& life, std::vector<float>& errors) {
  for (size_t index = 0; const MeanError& error : life.cases) {
    const float tolerance = goal.tolerances[index++ % goal.tolerances.size()];
    errors.push_back(error.value() * (Goal::kBinaryTolerance / tolerance));
  }
}

float meanSquare(std::span<const MeanError> cases, size_t first, size_t stride) {
  double sum = 0, count = 0;
  for (size_t index = first; index < cases.size(); index += stride) {
    sum += cases[index].sumOfSquares;
    count += cases[index].count;
  }
  return count == 0 ? 0 : static_cast<float>(sum / count);
}

float overallError(const Goal& goal, const LifeRequest& life, std::span<const float> cases) {
  const Outcome& outcome = life.outcome.value();
  if (goal.isOpenEnded()) return static_cast<float>(-outcome.totalReward);
  // The share of its time that a pole stays up starts out tiny. Roots stand in for a logarithm, whose bits
  // would depend on the machine.
  if (goal.isEpisodic) return static_cast<float>(1 - std::sqrt(std::sqrt(outcome.fitness)));

  if (goal.isDataSet) return std::sqrt(meanSquare(life.errors->cases, 0, 1));
  if (!goal.hasBinaryTolerances())
    return std::accumulate(cases.begin(), cases.end(), 0.0F) / static_cast<float>(cases.size());
  // Outputs that should be high weigh as much as those that should be low, however few they are.
  const auto& [low, high] = life.errors->totals.byExpectation;
  return (low.value() + high.value()) / (low.count > 0 && high.count > 0 ? 2.0F : 1.0F);
}

}  // namespace neurula::evolve
