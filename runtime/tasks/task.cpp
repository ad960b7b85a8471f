#include "runtime/tasks/task.hpp"

#include <algorithm>
#include <utility>

#include "runtime/tasks/schedule.hpp"

namespace neurula {

Agent::Agent(const Task* task, uint64_t steps, uint32_t sensors)
    : stepsLeft_(steps),
      outlastsTask_(task == nullptr || steps > task->length()),
      lastInputs_(outlastsTask_ ? sensors : 0) {}

bool Agent::hold(const Stimulus& stimulus, uint64_t steps) {
  steps = std::min(steps, stepsLeft_);
  if (steps > 0) {
    if (outlastsTask_) std::ranges::copy(stimulus.inputs, lastInputs_.begin());
    stepsLeft_ -= steps;
    advance(stimulus, steps);
  }
  return stepsLeft_ > 0;
}

void Agent::outlastTask() {
  if (outlastsTask_ && stepsLeft_ > 0) advance({lastInputs_}, std::exchange(stepsLeft_, 0));
}

Segmentation Task::segmentation() const { return rows() == nullptr ? Segmentation() : rows()->segmentation; }

}  // namespace neurula
