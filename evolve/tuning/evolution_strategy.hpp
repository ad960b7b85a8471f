#pragma once

#include <span>
#include <vector>

#include "support/random.hpp"

namespace neurula::evolve {

/// A number with mean 0 and variance 1, and very nearly a normal distribution.
float drawNormal(Random& random);

/// Minimises a function of real numbers from the ranks of its samples alone. It is the matrix adaptation
/// evolution strategy of Beyer and Sendhoff (2017), which learns the same shape as CMA-ES. It needs no
/// eigenvectors and no library function but the square root, so it gives the same bits on every machine.
class EvolutionStrategy {
 public:
  /// One point of a generation: `point = mean + stepSize * step`, where `step = shape * draw`.
  struct Sample {
    std::vector<float> draw, step, point;
  };

  EvolutionStrategy() = default;
  /// `shape` is a square matrix, column by column. Its columns are the directions in which to look first.
  EvolutionStrategy(std::vector<float> mean, std::vector<float> shape, float stepSize);

  /// The usual size of a generation in so many dimensions. It is even.
  static uint32_t samplesFor(size_t dimensions);

  /// An even number of samples, in pairs that lie on opposite sides of the mean.
  std::vector<Sample> ask(uint32_t count, Random& random) const;
  /// Moves toward the samples with the least losses.
  void tell(std::span<const Sample> samples, std::span<const double> losses);

  std::span<const float> mean() const { return mean_; }

  /// Whether its parts have matching sizes, and all its numbers are finite.
  bool isValid() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(mean_, shape_, path_, stepSize_);
  }

 private:
  /// `shape * vector`
  std::vector<float> shaped(std::span<const float> vector) const;

  std::vector<float> mean_;
  std::vector<float> shape_;
  std::vector<float> path_;  ///< A fading sum of the draws by which the mean has moved.
  float stepSize_ = 0;
};

}  // namespace neurula::evolve
