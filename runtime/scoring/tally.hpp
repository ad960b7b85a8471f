// How a life is scored, on a CPU or a GPU.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "runtime/scoring/outcome.hpp"
#include "support/portable.hpp"

namespace neurula {

/// In place of an expected output, where it is not scored.
inline constexpr float kUnscored = std::numeric_limits<float>::quiet_NaN();

/// What an organism meets in a step.
struct Stimulus {
  std::span<const float> inputs;
  std::span<const float> expected;  ///< A value for each actuator, or empty where none is scored.
  uint32_t situation = 0;           ///< Which of the task's situations this is, where it is scored.
  /// In a closed loop: the step is scored, with a reward of 1 for having got here.
  bool rewardsSurvival = false;

  /// Calls `visit(actuator, error)` for each output that is scored.
  template <class Visitor>
  NEURULA_PORTABLE void forEachError(std::span<const float> outputs, Visitor visit) const {
    for (uint32_t actuator = 0; actuator < expected.size(); ++actuator)
      if (!std::isnan(expected[actuator])) visit(actuator, std::fabs(outputs[actuator] - expected[actuator]));
  }
};

/// The running score of a life.
struct Tally {
  double totalReward = 0;
  uint64_t scoredSteps = 0;
  float worstError = 0;
  float lastReward = 0;  ///< 0 after a step that was not scored.
  uint64_t misses = 0;

  /// Takes a step's outputs, with a tolerance for each, and returns whether the step is scored.
  NEURULA_PORTABLE bool score(const Stimulus& stimulus, std::span<const float> outputs,
                              const float* tolerances) {
    float total = 0;
    float scored = stimulus.rewardsSurvival ? 1 : 0;
    stimulus.forEachError(outputs, [&](uint32_t actuator, float error) {
      misses += error < tolerances[actuator] ? 0 : 1;
      worstError = std::max(worstError, error);
      total += error;
      ++scored;
    });
    lastReward = 0;
    if (scored == 0) return false;
    lastReward = 1 - total / scored;
    totalReward += lastReward;
    ++scoredSteps;
    return true;
  }

  Outcome outcome(uint32_t neurons, uint64_t synapses, uint64_t steps) const {
    const double fitness = scoredSteps == 0 ? 0 : totalReward / static_cast<double>(scoredSteps);
    return {fitness, totalReward, worstError, neurons, synapses, steps, scoredSteps, misses};
  }
};

struct MeanError {
  float sum = 0;
  float sumOfSquares = 0;
  uint32_t count = 0;

  NEURULA_PORTABLE void add(float error) {
    sum += error;
    sumOfSquares += error * error;
    ++count;
  }
  float value() const { return count == 0 ? 0 : sum / static_cast<float>(count); }
  friend bool operator==(const MeanError&, const MeanError&) = default;
};

/// The part of `CaseErrors` that has the same size in every world.
struct ErrorTotals {
  /// Of the outputs that should be below 0.5, and of the others.
  std::array<MeanError, 2> byExpectation;
  /// How many sensors and actuators had no synapse at the end, leaving out the reward sensor.
  uint32_t unwired = 0;
  /// Whether an output was ever different in two scored steps.
  bool outputVaried = false;
  bool started = false;

  /// Takes a scored step. A task's cases wrap around where `cases` are fewer. `firstOutputs` is room for as
  /// many outputs, which only this may touch.
  NEURULA_PORTABLE void record(const Stimulus& stimulus, std::span<const float> outputs,
                               std::span<MeanError> cases, float* firstOutputs) {
    for (uint32_t actuator = 0; actuator < outputs.size(); ++actuator) {
      if (!started) firstOutputs[actuator] = outputs[actuator];
      outputVaried |= outputs[actuator] != firstOutputs[actuator];
    }
    started = true;
    stimulus.forEachError(outputs, [&](uint32_t actuator, float error) {
      const size_t number = stimulus.situation * outputs.size() + actuator;
      cases[number < cases.size() ? number : number % cases.size()].add(error);
      byExpectation[stimulus.expected[actuator] < 0.5F ? 0 : 1].add(error);
    });
  }

  friend bool operator==(const ErrorTotals&, const ErrorTotals&) = default;
};

/// A life's errors in more detail than its outcome has, for a search to select on. A case is one actuator in
/// one of the task's situations.
struct CaseErrors {
  ErrorTotals totals;
  std::vector<MeanError> cases;
  std::vector<float> firstOutputs;  ///< Working space for `ErrorTotals::record`.

  /// Call it before each life.
  void reset(size_t caseCount, size_t actuators) {
    totals = {};
    cases.assign(caseCount, {});
    firstOutputs.resize(actuators);
  }
};

}  // namespace neurula
