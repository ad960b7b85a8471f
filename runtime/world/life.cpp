#include "runtime/world/life.hpp"

#include <cmath>

namespace neurula {

void Ledger::record(const Stimulus& stimulus, std::span<const float> outputs) {
  if (firstOutputs.empty()) firstOutputs.assign(outputs.begin(), outputs.end());
  outputVaried = outputVaried || !std::ranges::equal(outputs, firstOutputs);
  for (size_t actuator = 0; actuator < stimulus.expected.size(); ++actuator) {
    const float expected = stimulus.expected[actuator];
    if (std::isnan(expected)) continue;
    const float error = std::fabs(outputs[actuator] - expected);
    cases[(stimulus.situation * outputs.size() + actuator) % cases.size()].add(error);
    byExpectation[expected < 0.5F ? 0 : 1].add(error);
  }
}

Life::Life(Organism& organism, const World& world, const Attendance& attendance)
    : organism_(organism), world_(world), attendance_(attendance), length_(world.steps) {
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
  for (; steps > 0 && outcome_.steps < length_; --steps, ++outcome_.steps) {
    organism_.step(stimulus.inputs, lastReward_);
    const bool scored = score(stimulus);
    for (Observer* observer : attendance_.observers) {
      observer->observe(
          {outcome_.steps, stimulus, scored ? std::optional(lastReward_) : std::nullopt, organism_});
      if (observer->hasSeenEnough()) length_ = 0;
    }
    if (organism_.neurons() > attendance_.neuronCap) length_ = 0;
  }
  return outcome_.steps < length_;
}

void Life::fail(uint64_t scoredStepsLeft) {
  outcome_.scoredSteps += scoredStepsLeft;
  outcome_.worstError = 1;
  length_ = 0;
}

inline bool Life::score(const Stimulus& stimulus) {
  float total = 0;
  float scored = stimulus.rewardsSurvival ? 1 : 0;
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
  if (attendance_.ledger != nullptr) attendance_.ledger->record(stimulus, outputs());
  return true;
}

}  // namespace neurula
