#pragma once

#include <memory>

#include "runtime/tasks/dynamics.hpp"
#include "runtime/tasks/task.hpp"

namespace neurula::control {

/// The task in which a life is one episode of these dynamics, which must outlive it.
std::shared_ptr<const Task> makeEpisodicTask(const Dynamics& dynamics);

}  // namespace neurula::control
