#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace neurula {

/// What one life came to, in any model.
struct Outcome {
  static constexpr size_t kMostMeasures = 4;

  double fitness = 0;  ///< Higher is better, and 1 is all that the task asks. It is 0 with no scored step.
  double totalReward = 0;  ///< The sum of the rewards, which is an episode's return.
  float worstError = 0;    ///< The largest distance of a scored output from its target.
  uint32_t neurons = 0;
  uint64_t synapses = 0;
  uint64_t steps = 0;
  uint64_t scoredSteps = 0;
  uint64_t misses = 0;  ///< How often a scored output was not within its tolerance of its target.
  /// What else the model measures, in the order of `World::measureNames`.
  std::array<double, kMostMeasures> measures{};

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

}  // namespace neurula
