#include "runtime/tasks/sensor_noise.hpp"

#include <algorithm>

#include "support/random.hpp"

namespace neurula {

// The sum of eight uniform numbers is close to normal, and needs no logarithm, whose bits would depend on the
// machine.
float SensorNoise::added(float input, uint32_t sensor, Draw draw) const {
  constexpr uint32_t kHalfWord = 0xFFFF;
  constexpr float kMean = 4.0F * kHalfWord;
  constexpr float kDeviation = 53'509.92F;  // 65,536 times the root of 8 / 12.
  // The task's own streams end their counters with 0.
  const RandomWords counter{static_cast<uint32_t>(draw.number), static_cast<uint32_t>(draw.trial),
                            static_cast<uint32_t>(Random::Purpose::Task) << 24, sensor + 1};
  uint32_t sum = 0;
  for (const uint32_t word : randomBlock(seed, counter)) sum += (word >> 16) + (word & kHalfWord);
  const float normal = (static_cast<float>(sum) - kMean) / kDeviation;
  return std::clamp(input + deviation * normal, 0.0F, 1.0F) + 0.0F;  // -0 becomes 0.
}

void NoisyStimuli::startTrial() {
  next_ = {next_.trial + 1, 0};
  mustDraw_ = true;
}

const Stimulus& NoisyStimuli::withNoise(const Stimulus& stimulus) {
  if (mustDraw_ || !std::ranges::equal(stimulus.inputs, cleanInputs_)) {
    cleanInputs_.assign(stimulus.inputs.begin(), stimulus.inputs.end());
    noisyInputs_.resize(cleanInputs_.size());
    for (uint32_t sensor = 0; sensor < cleanInputs_.size(); ++sensor)
      noisyInputs_[sensor] = noise_.added(cleanInputs_[sensor], sensor, next_);
    ++next_.number;
  }
  mustDraw_ = stimulus.rewardsSurvival || !stimulus.expected.empty();
  noisy_ = stimulus;
  noisy_.inputs = noisyInputs_;
  return noisy_;
}

}  // namespace neurula
