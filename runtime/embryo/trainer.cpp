#include "runtime/embryo/trainer.hpp"

#include <cmath>
#include <numeric>

namespace neurula::embryo {
namespace {

Learning examine(Learner& learner, const World& world, uint32_t firstOutput, uint32_t outputs) {
  Learning result;
  for (uint32_t pattern = 0; pattern < world.patterns.size(); ++pattern)
    result.note(learner.respond(pattern).subspan(firstOutput, outputs),
                world.patterns.expected(pattern).subspan(firstOutput, outputs));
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

}  // namespace

Learning& Learning::operator+=(const Learning& other) {
  epochs += other.epochs;
  wrongOutputs += other.wrongOutputs;
  squaredError += other.squaredError;
  wrongPatterns += other.wrongPatterns;
  return *this;
}

void Learning::note(std::span<const float> outputs, std::span<const float> targets) {
  uint32_t wrong = 0;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const float error = targets[index] - outputs[index];
    squaredError += error * error;
    wrong += std::fabs(error) < 0.5F ? 0 : 1;
  }
  wrongOutputs += wrong;
  wrongPatterns += wrong > 0 ? 1 : 0;
}

Learning train(Learner& learner, const Network& network, const World& world, uint64_t seed, Curve* curve) {
  learner.reset(network, seed);
  std::vector<uint32_t> order(world.patterns.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(seed, Random::Purpose::Task);
  if (curve != nullptr) curve->push_back(examineEachArray(learner, world));
  for (uint32_t epoch = 1;; ++epoch) {
    random.shuffle(order);
    const bool anyWrong = learner.learn(order);
    if (curve != nullptr) curve->push_back(examineEachArray(learner, world));
    if (anyWrong && epoch < world.settings.epochs) continue;
    Learning result = examine(learner, world, 0, world.outputs());
    result.epochs = result.wrongOutputs == 0 ? epoch : epoch + 1;
    if (result.wrongOutputs == 0 || epoch == world.settings.epochs) return result;
  }
}

}  // namespace neurula::embryo
