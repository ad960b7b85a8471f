#pragma once

#include <memory>

#include "runtime/tasks/schedule.hpp"

namespace neurula {

std::vector<std::string> builtInTaskNames();

/// Null for an unknown name. Ignores letter case.
std::shared_ptr<const Task> makeBuiltInTask(std::string_view name, TableTiming timing = {});

}  // namespace neurula
