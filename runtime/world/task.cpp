#include "runtime/world/task.hpp"

#include <utility>

#include "runtime/world/life.hpp"

namespace neurula {

Subject::Subject(const World& world)
    : stepsLeft_(world.steps),
      outlastsTask_(world.outlastsTask()),
      lastInputs_(outlastsTask_ ? world.tissue.sensors : 0) {}

bool Subject::hold(const Stimulus& stimulus, uint64_t steps) {
  steps = std::min(steps, stepsLeft_);
  if (steps > 0) {
    if (outlastsTask_) std::ranges::copy(stimulus.inputs, lastInputs_.begin());
    stepsLeft_ -= steps;
    undergo(stimulus, steps);
  }
  return stepsLeft_ > 0;
}

void Subject::outlastTask() {
  if (outlastsTask_ && stepsLeft_ > 0) undergo({lastInputs_}, std::exchange(stepsLeft_, 0));
}

void OpenLoopTask::conduct(Life& life, uint64_t seed) const { present(life, seed); }

}  // namespace neurula
