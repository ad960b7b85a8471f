#include "evolve/lattice/individual.hpp"

#include <algorithm>
#include <cmath>

namespace neurula::evolve {

void Noise::add(double errorSquare, double fitnessSquare) {
  constexpr double kKept = 1 - 1.0 / 256;
  errorSquares_ = kKept * errorSquares_ + errorSquare;
  fitnessSquares_ = kKept * fitnessSquares_ + fitnessSquare;
  count_ = kKept * count_ + 1;
}

double Noise::ofError() const { return count_ == 0 ? 0 : std::sqrt(errorSquares_ / count_); }

double Noise::ofFitness() const { return count_ == 0 ? 0 : std::sqrt(fitnessSquares_ / count_); }

bool Noise::isValid() const { return std::isfinite(ofError()) && std::isfinite(ofFitness()); }

void Individual::record(const Assessment& life, Noise& noise) {
  const double errorStep = life.errors.overall - errors.overall;
  const double fitnessStep = life.fitness - fitness;
  ++lives;
  // A life's distance from the mean of n - 1 others has n / (n - 1) times the variance of one life.
  const double share = (lives - 1.0) / lives;
  if (lives > 1) noise.add(share * errorStep * errorStep, share * fitnessStep * fitnessStep);

  errors.average(life.errors, lives);
  fitness += fitnessStep / lives;
  surplus += (life.surplus - surplus) / lives;
  neurons = std::max(neurons, life.neurons);
  if (isOnCourse() && passes + 1 == lives) ++passes;
}

bool Individual::isValid(const Evaluator& evaluator) const {
  const auto isFinite = [](double value) { return std::isfinite(value); };
  return evaluator.criteria().admits(genome) && lineage.isValid() && lives > 0 && lives < 1U << 31 &&
         passes <= lives && errors.cases.size() == evaluator.cases() &&
         std::ranges::all_of(errors.cases, isFinite) &&
         isFinite(errors.overall + errors.unwired + fitness + surplus);
}

}  // namespace neurula::evolve
