#pragma once

#include <tuple>

#include "compiler/ir/simd_level.hpp"
#include "runtime/embryo/network.hpp"

namespace neurula::embryo {

/// What a network gets wrong with its weights frozen. Less is better: fewer epochs, then fewer wrong outputs,
/// then less squared error.
struct Learning {
  /// The first epoch after which every pattern was right, or one over the limit where there was none.
  uint32_t epochs = 0;
  uint32_t wrongOutputs = 0;
  double squaredError = 0;
  uint32_t wrongPatterns = 0;
  float worstError = 0;

  Learning& operator+=(const Learning& other);
  /// Takes one pattern's outputs, with the target and the tolerance of each.
  void note(std::span<const float> outputs, std::span<const float> targets,
            std::span<const float> tolerances);
  auto rank() const { return std::tuple(epochs, wrongOutputs, squaredError, wrongPatterns); }
};

/// What a network gets wrong as it learns: for each epoch, a `Learning` for each array of outputs.
using Curve = std::vector<std::vector<Learning>>;

/// A network that is being trained online, by backpropagation through three ticks.
class Learner {
 public:
  virtual ~Learner() = default;

  /// `network` must be pruned.
  virtual void reset(const Network& network, uint64_t seed) = 0;
  /// Shows each of these patterns and updates the weights after it.
  virtual void learn(std::span<const uint32_t> patterns) = 0;
  /// The outputs for a pattern, good until the next call.
  virtual std::span<const float> respond(uint32_t pattern) = 0;
};

/// Every SIMD level gives the same bits. `world` must outlive it.
std::unique_ptr<Learner> makeLearner(const World& world, ir::SimdLevel level = ir::hostSimdLevel());

struct Training {
  Curve* curve = nullptr;                   ///< Gets an entry before the first epoch, and one after each.
  const std::atomic<bool>* stop = nullptr;  ///< Setting it ends the training after the epoch under way.

  bool isStopped() const { return stop != nullptr && *stop; }
};

/// Trains until every pattern is right, or the world's epochs are over.
Learning train(Learner& learner, const Network& network, const World& world, uint64_t seed,
               const Training& how = {});

}  // namespace neurula::embryo
