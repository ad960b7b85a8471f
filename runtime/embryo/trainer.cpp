#include "runtime/embryo/trainer.hpp"

#include <cmath>
#include <numeric>

namespace neurula::embryo {
namespace {

Learning examine(Learner& learner, const World& world, uint32_t firstOutput, uint32_t outputs) {
  Learning result;
  for (uint32_t pattern = 0; pattern < world.patterns.size(); ++pattern)
    result.note(learner.respond(pattern).subspan(firstOutput, outputs),
                world.patterns.expected(pattern).subspan(firstOutput, outputs),
                std::span(world.goal.tolerances).subspan(firstOutput, outputs));
  return result;
}

std::vector<Learning> examineEachArray(Learner& learner, const World& world) {
  std::vector<Learning> arrays;
  for (uint32_t first = 0; const Size array : world.outputArrays) {
    arrays.push_back(examine(learner, world, first, array.sites()));
    first += array.sites();
  }
  return arrays;
}

/// Looks from `pattern` on for one that is wrong, and leaves `pattern` there. The one that was wrong after
/// the last epoch usually still is, so this seldom takes more than a pattern or two.
bool anyPatternIsWrong(Learner& learner, const World& world, uint32_t& pattern) {
  for (size_t left = world.patterns.size(); left > 0; --left) {
    Learning seen;
    seen.note(learner.respond(pattern), world.patterns.expected(pattern), world.goal.tolerances);
    if (seen.wrongOutputs > 0) return true;
    pattern = (pattern + 1) % world.patterns.size();
  }
  return false;
}

}  // namespace

Learning& Learning::operator+=(const Learning& other) {
  epochs += other.epochs;
  wrongOutputs += other.wrongOutputs;
  squaredError += other.squaredError;
  wrongPatterns += other.wrongPatterns;
  worstError = std::max(worstError, other.worstError);
  return *this;
}

void Learning::note(std::span<const float> outputs, std::span<const float> targets,
                    std::span<const float> tolerances) {
  uint32_t wrong = 0;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const float error = targets[index] - outputs[index];
    squaredError += error * error;
    wrong += std::fabs(error) < tolerances[index] ? 0 : 1;
    worstError = std::max(worstError, std::fabs(error));
  }
  wrongOutputs += wrong;
  wrongPatterns += wrong > 0 ? 1 : 0;
}

Learning train(Learner& learner, const Network& network, const World& world, uint64_t seed,
               const Training& how) {
  Curve* curve = how.curve;
  learner.reset(network, seed);
  std::vector<uint32_t> order(world.patterns.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(seed, Random::Purpose::Task);
  if (curve != nullptr) curve->push_back(examineEachArray(learner, world));
  uint32_t epoch = 1;
  for (uint32_t hardest = 0; epoch <= world.settings.epochs && !how.isStopped(); ++epoch) {
    random.shuffle(order);
    learner.learn(order);
    if (curve != nullptr) curve->push_back(examineEachArray(learner, world));
    if (!anyPatternIsWrong(learner, world, hardest)) break;
  }
  Learning result = examine(learner, world, 0, world.outputs());
  result.epochs = epoch;
  return result;
}

}  // namespace neurula::embryo
