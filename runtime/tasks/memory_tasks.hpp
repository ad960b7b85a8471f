// Built-in tasks that a network cannot solve without remembering.
#pragma once

#include <memory>

#include "runtime/tasks/task.hpp"

namespace neurula {

/// A pulse on sensor 0 sets the output and one on sensor 1 resets it, and it holds through gaps of any
/// length.
std::shared_ptr<const Task> makeLatchTask();

/// Food (sensor 1) always gives 1. The bell (sensor 0) gives 0 until it has once come with the food, and
/// then 1.
std::shared_ptr<const Task> makeConditioningTask();

}  // namespace neurula
