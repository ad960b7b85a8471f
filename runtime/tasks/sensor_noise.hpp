// The noise of `task.noise`.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/scoring/tally.hpp"

namespace neurula {

/// The noise of one life, as a pure function of its seed and of the moment.
struct SensorNoise {
  struct Draw {
    uint64_t trial = 0;   ///< From 1. It is 0 before the first trial, and in a life without any.
    uint64_t number = 0;  ///< How many draws came before it in that trial.
  };

  float deviation = 0;
  uint64_t seed = 0;

  bool isOn() const { return deviation > 0; }
  /// The input plus its noise, clamped to [0, 1].
  float added(float input, uint32_t sensor, Draw draw) const;
};

/// Adds noise to a life's stimuli, in their order. A draw lasts for as long as one observation does: until
/// the inputs change, or until the end of the steps that are scored on them.
class NoisyStimuli {
 public:
  NoisyStimuli() = default;
  explicit NoisyStimuli(SensorNoise noise) : noise_(noise) {}

  const SensorNoise& noise() const { return noise_; }
  void startTrial();
  /// Call it once for each `Agent::advance`. The result is valid until the next call.
  const Stimulus& apply(const Stimulus& stimulus) { return noise_.isOn() ? withNoise(stimulus) : stimulus; }

 private:
  const Stimulus& withNoise(const Stimulus& stimulus);

  SensorNoise noise_;
  SensorNoise::Draw next_;
  bool mustDraw_ = true;
  std::vector<float> cleanInputs_, noisyInputs_;
  Stimulus noisy_;
};

}  // namespace neurula
