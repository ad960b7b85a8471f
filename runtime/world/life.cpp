#include "runtime/world/life.hpp"

#include <cmath>

namespace neurula {

Life::Life(Organism& organism, const World& world, std::span<Observer* const> observers)
    : organism_(organism), world_(world), observers_(observers) {
  if (world.outlastsTask()) lastInputs_.resize(world.tissue.sensors);
}

Outcome Life::run(uint64_t seed) && {
  if (world_.task) world_.task->conduct(*this, seed);
  if (world_.outlastsTask()) hold({std::vector(lastInputs_)}, world_.steps);
  outcome_.fitness = outcome_.scoredSteps == 0 ? 0 : totalReward_ / static_cast<double>(outcome_.scoredSteps);
  outcome_.neurons = organism_.neurons();
  outcome_.synapses = organism_.synapses();
  return outcome_;
}

bool Life::hold(const Stimulus& stimulus, uint64_t steps) {
  if (!lastInputs_.empty() && steps > 0) std::ranges::copy(stimulus.inputs, lastInputs_.begin());
  for (const uint64_t end = std::min(outcome_.steps + steps, world_.steps); outcome_.steps < end;
       ++outcome_.steps) {
    organism_.step(stimulus.inputs, lastReward_);
    const bool scored = score(stimulus);
    for (Observer* observer : observers_)
      observer->observe(
          {outcome_.steps, stimulus, scored ? std::optional(lastReward_) : std::nullopt, organism_});
  }
  return outcome_.steps < world_.steps;
}

inline bool Life::score(const Stimulus& stimulus) {
  float total = 0;
  float scored = 0;
  for (size_t actuator = 0; actuator < stimulus.expected.size(); ++actuator) {
    if (std::isnan(stimulus.expected[actuator])) continue;
    const float error = std::fabs(outputs()[actuator] - stimulus.expected[actuator]);
    outcome_.worstError = std::max(outcome_.worstError, error);
    total += error;
    ++scored;
  }
  lastReward_ = 0;
  if (scored == 0) return false;
  lastReward_ = 1 - total / scored;
  totalReward_ += lastReward_;
  ++outcome_.scoredSteps;
  return true;
}

}  // namespace neurula
