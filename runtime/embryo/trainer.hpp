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

/// A pruned network, with the seed that draws its first weights and the order of its patterns.
struct Trainee {
  Network network;
  uint64_t seed = 0;
};

/// Trains networks online, by backpropagation through three ticks. What one learns does not depend on which
/// others are trained beside it.
class Learner {
 public:
  static constexpr uint32_t kMostAbreast = 4;

  virtual ~Learner() = default;

  /// Starts on as many of the first trainees as it pays to train abreast, and returns how many those are.
  virtual size_t reset(std::span<const Trainee> trainees) = 0;
  /// Shows each trainee its list of patterns, and updates the weights after each. The lists are equally long.
  virtual void learn(std::span<const std::vector<uint32_t>> patterns) = 0;
  /// A trainee's outputs for a pattern, good until the next call.
  virtual std::span<const float> respond(size_t trainee, uint32_t pattern) = 0;
};

/// Every SIMD level gives the same bits. `world` must outlive it.
std::unique_ptr<Learner> makeLearner(const World& world, ir::SimdLevel level = ir::hostSimdLevel());

struct Training {
  /// Only for a single trainee. It gets an entry before the first epoch, and one after each.
  Curve* curve = nullptr;
  const std::atomic<bool>* stop = nullptr;  ///< Setting it ends the training after the epoch under way.

  bool isStopped() const { return stop != nullptr && *stop; }
};

/// Trains each until every pattern is right, or the world's epochs are over.
std::vector<Learning> train(Learner& learner, std::span<const Trainee> trainees, const World& world,
                            const Training& how = {});

}  // namespace neurula::embryo
