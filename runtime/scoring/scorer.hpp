#pragma once

#include "runtime/scoring/tally.hpp"

namespace neurula {

/// The outputs that a life last gave in each of its task's situations.
class OutputRecord {
 public:
  OutputRecord(size_t actuators, size_t situations)
      : situations_(situations), outputs_(actuators * situations) {}

  /// An actuator's outputs, by situation. Those of the next actuator follow.
  float* of(size_t actuator) { return outputs_.data() + actuator * situations_; }
  std::span<const float> all() const { return outputs_; }

 private:
  size_t situations_;
  std::vector<float> outputs_;
};

/// Scores the steps of a life on the CPU, in order.
struct Scorer {
  Tally tally;
  const float* tolerances = nullptr;  ///< By actuator.
  CaseErrors* errors = nullptr;       ///< Optional.
  OutputRecord* record = nullptr;     ///< Optional.

  /// Returns whether the step is scored.
  bool score(const Stimulus& stimulus, std::span<const float> outputs) {
    const bool isScored = tally.score(stimulus, outputs, tolerances);
    if (isScored && errors != nullptr)
      errors->totals.record(stimulus, outputs, errors->cases, errors->firstOutputs.data());
    if (isScored && record != nullptr)
      for (size_t actuator = 0; actuator < outputs.size(); ++actuator)
        record->of(actuator)[stimulus.situation] = outputs[actuator];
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
