#pragma once

#include "compiler/ir/simd_level.hpp"
#include "runtime/embryo/network.hpp"

namespace neurula::embryo {

/// What training came to, with the weights frozen. Less is better, in the order of the members.
struct Learning {
  uint32_t epochs = 0;  ///< One over the limit, for a network that did not learn every pattern.
  uint32_t wrongOutputs = 0;
  double squaredError = 0;
  uint32_t wrongPatterns = 0;

  Learning& operator+=(const Learning& other);
  /// Takes one pattern's outputs.
  void note(std::span<const float> outputs, std::span<const float> targets);
  friend auto operator<=>(const Learning&, const Learning&) = default;
};

/// What a network gets wrong as it learns: for each epoch, a `Learning` for each array of outputs.
using Curve = std::vector<std::vector<Learning>>;

/// A network that is being trained online, by backpropagation through three ticks.
class Learner {
 public:
  virtual ~Learner() = default;

  /// `network` must be pruned.
  virtual void reset(const Network& network, uint64_t seed) = 0;
  /// Shows each of these patterns and updates the weights after it. Returns whether any output was wrong.
  virtual bool learn(std::span<const uint32_t> patterns) = 0;
  /// The outputs for a pattern, good until the next call.
  virtual std::span<const float> respond(uint32_t pattern) = 0;
};

/// Every SIMD level gives the same bits. `world` must outlive it.
std::unique_ptr<Learner> makeLearner(const World& world, ir::SimdLevel level = ir::hostSimdLevel());

/// Trains until every pattern is right, or the world's epochs are over.
Learning train(Learner& learner, const Network& network, const World& world, uint64_t seed,
               Curve* curve = nullptr);

}  // namespace neurula::embryo
