#include "evolve/tuning/evolution_strategy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "support/assert.hpp"

namespace neurula::evolve {
namespace {

/// Bounds that keep a strategy's numbers finite however long it wanders on a plateau.
constexpr double kLeastStepSize = 1e-9, kMostStepSize = 100;

/// `sum += factor * vector`. Unlike a dot product, it has the same bits whether or not it is vectorised.
void addScaled(std::span<float> sum, double factor, std::span<const float> vector) {
  const auto scale = static_cast<float>(factor);
  for (size_t index = 0; index < sum.size(); ++index) sum[index] += scale * vector[index];
}

void scaleBy(std::span<float> vector, double factor) {
  for (float& value : vector) value *= static_cast<float>(factor);
}

/// Falling weights for the best `count` samples, with a sum of 1. Harmonic sums stand in for logarithms.
std::vector<double> rankWeights(size_t count) {
  std::vector<double> weights(count);
  double tail = 0, total = 0;
  for (size_t rank = count; rank > 0; --rank) {
    const double part = 1 / static_cast<double>(rank);
    total += weights[rank - 1] = tail + part / 2;
    tail += part;
  }
  for (double& weight : weights) weight /= total;
  return weights;
}

/// The indices of the better half, best first.
std::vector<size_t> betterHalf(std::span<const double> losses) {
  std::vector<size_t> winners(losses.size());
  std::iota(winners.begin(), winners.end(), 0);
  std::ranges::stable_sort(winners, {}, [&](size_t index) { return losses[index]; });
  winners.resize(losses.size() / 2);
  return winners;
}

}  // namespace

float drawNormal(Random& random) {
  constexpr int kTerms = 4;
  constexpr float kToUnitVariance = 1.7320508F;
  float sum = 0;
  for (int term = 0; term < kTerms; ++term) sum += random.unit() - 0.5F;
  return sum * kToUnitVariance;
}

EvolutionStrategy::EvolutionStrategy(std::vector<float> mean, std::vector<float> shape, float stepSize)
    : mean_(std::move(mean)), shape_(std::move(shape)), path_(mean_.size()), stepSize_(stepSize) {
  NEURULA_ASSERT(isValid());
}

uint32_t EvolutionStrategy::samplesFor(size_t dimensions) { return 4 + 2 * std::bit_width(dimensions); }

std::vector<float> EvolutionStrategy::shaped(std::span<const float> vector) const {
  const size_t size = mean_.size();
  std::vector<float> result(size);
  for (size_t column = 0; column < size; ++column)
    addScaled(result, vector[column], std::span(shape_).subspan(column * size, size));
  return result;
}

std::vector<EvolutionStrategy::Sample> EvolutionStrategy::ask(uint32_t count, Random& random) const {
  NEURULA_ASSERT(count % 2 == 0);
  std::vector<Sample> samples(count);
  for (size_t index = 0; index < count; ++index) {
    Sample& sample = samples[index];
    if (index % 2 == 0) {
      sample.draw.resize(mean_.size());
      for (float& value : sample.draw) value = drawNormal(random);
      sample.step = shaped(sample.draw);
    } else {
      sample = samples[index - 1];
      scaleBy(sample.draw, -1);
      scaleBy(sample.step, -1);
    }
    sample.point = mean_;
    addScaled(sample.point, stepSize_, sample.step);
  }
  return samples;
}

void EvolutionStrategy::tell(std::span<const Sample> samples, std::span<const double> losses) {
  NEURULA_ASSERT(samples.size() == losses.size());
  constexpr double kGrowthOnPlateau = 1.3;
  if (std::ranges::min(losses) == std::ranges::max(losses)) {
    stepSize_ = static_cast<float>(std::min(kMostStepSize, stepSize_ * kGrowthOnPlateau));
    return;
  }

  const std::vector<size_t> winners = betterHalf(losses);
  const std::vector<double> weights = rankWeights(winners.size());
  const size_t size = mean_.size();
  const auto n = static_cast<double>(size);
  const double effective = 1 / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  const double pathRate = (effective + 2) / (n + effective + 5);
  const double rankOneRate = 2 / ((n + 1.3) * (n + 1.3) + effective);
  const double rankManyRate =
      std::min(1 - rankOneRate, 2 * (effective - 2 + 1 / effective) / ((n + 2) * (n + 2) + effective));

  scaleBy(path_, 1 - pathRate);
  for (size_t rank = 0; rank < winners.size(); ++rank) {
    const Sample& winner = samples[winners[rank]];
    addScaled(mean_, stepSize_ * weights[rank], winner.step);
    addScaled(path_, std::sqrt(effective * pathRate * (2 - pathRate)) * weights[rank], winner.draw);
  }

  const std::vector<float> shapedPath = shaped(path_);
  for (size_t index = 0; index < size; ++index) {
    const std::span column = std::span(shape_).subspan(index * size, size);
    scaleBy(column, 1 - (rankOneRate + rankManyRate) / 2);
    addScaled(column, rankOneRate / 2 * path_[index], shapedPath);
    for (size_t rank = 0; rank < winners.size(); ++rank) {
      const Sample& winner = samples[winners[rank]];
      addScaled(column, rankManyRate / 2 * weights[rank] * winner.draw[index], winner.step);
    }
  }

  // A path that is longer than chance would make it asks for longer steps. The ratio stands in for `exp`.
  constexpr double kDamping = 4, kLargestChange = 0.7;
  const double length = std::inner_product(path_.begin(), path_.end(), path_.begin(), 0.0) / n;
  const double change = std::min(pathRate * (length - 1) / kDamping, kLargestChange);
  stepSize_ =
      static_cast<float>(std::clamp(stepSize_ * (2 + change) / (2 - change), kLeastStepSize, kMostStepSize));
}

bool EvolutionStrategy::isValid() const {
  const auto allFinite = [](const std::vector<float>& values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
  };
  return !mean_.empty() && path_.size() == mean_.size() && shape_.size() == mean_.size() * mean_.size() &&
         allFinite(mean_) && allFinite(shape_) && allFinite(path_) && std::isfinite(stepSize_);
}

}  // namespace neurula::evolve
