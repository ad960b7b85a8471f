#pragma once

#include "runtime/embryo/trainer.hpp"

namespace neurula::testing {

/// docs/embryo.md's training as it reads: a list of synapses, three ticks, and doubles.
class PlainLearner final : public embryo::Learner {
 public:
  struct Synapse {
    uint32_t source, target;
    double weight;
  };

  explicit PlainLearner(const embryo::World& world) : world_(world) {}

  /// It trains one network at a time.
  size_t reset(std::span<const embryo::Trainee> trainees) override;
  void learn(std::span<const std::vector<uint32_t>> patterns) override;
  std::span<const float> respond(size_t trainee, uint32_t pattern) override;

  double cost(uint32_t pattern);
  /// By synapse: how fast the cost falls as its weight rises.
  std::vector<double> descent(uint32_t pattern);

  std::vector<Synapse> synapses;  ///< With the biases.

 private:
  static constexpr int kTicks = 3;

  void forward(uint32_t pattern);
  double aimOf(uint32_t pattern, uint32_t output) const;

  const embryo::World& world_;
  embryo::Network network_;
  std::array<std::vector<double>, kTicks + 1> sent_;         ///< By tick and source.
  std::array<std::vector<double>, kTicks + 1> activations_;  ///< By tick and target.
  std::vector<float> outputs_;
};

}  // namespace neurula::testing
