// Built-in tasks in which the output pushes a cart that balances poles. docs/worlds.md has their constants.
#pragma once

#include <memory>

#include "runtime/tasks/task.hpp"

namespace neurula {

std::shared_ptr<const Task> makeCartPoleTask();
std::shared_ptr<const Task> makeDoublePoleTask();

}  // namespace neurula
