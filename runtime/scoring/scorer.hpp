#pragma once

#include "runtime/scoring/tally.hpp"

namespace neurula {

/// Scores the steps of a life on the CPU, in order.
struct Scorer {
  Tally tally;
  const float* tolerances = nullptr;  ///< By actuator.
  CaseErrors* errors = nullptr;       ///< Optional.

  /// Returns whether the step is scored.
  bool score(const Stimulus& stimulus, std::span<const float> outputs) {
    const bool isScored = tally.score(stimulus, outputs, tolerances);
    if (isScored && errors != nullptr)
      errors->totals.record(stimulus, outputs, errors->cases, errors->firstOutputs.data());
    return isScored;
  }

  /// Ends an episode that has failed. The steps that it would still have scored count, with no reward.
  void fail(uint64_t scoredStepsLeft) {
    tally.scoredSteps += scoredStepsLeft;
    tally.worstError = 1;
    ++tally.misses;
  }
};

}  // namespace neurula
