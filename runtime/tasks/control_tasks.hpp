// The built-in tasks in which the outputs act on a simulated environment. docs/control.md defines them.
#pragma once

#include "runtime/tasks/dynamics.hpp"

namespace neurula::control {

std::span<const Dynamics> builtInDynamics();

}  // namespace neurula::control
