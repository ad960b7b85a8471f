// Tasks for a segmented tissue, which are functions of bits at any number of segments.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "runtime/tasks/schedule.hpp"
#include "support/random.hpp"

namespace neurula {

/// How many segments a task for any size has, unless its world says.
inline constexpr uint32_t kDefaultSegments = 4;

/// A function from arrays of bits to arrays of levels, or to one level.
struct ArrayFunction {
  uint32_t sensorArrays = 1;
  uint32_t actuatorArrays = 0;  ///< 0 for a lone actuator.
  /// Both spans go array by array, with the first segment first. It must set every output.
  std::function<void(std::span<const float> inputs, std::span<float> outputs)> compute;

  /// Every row where there are at most 16. Otherwise 16 that `random` completes, each of a fixed kind: no bit
  /// set, one, all, all but one, a tie, a full carry, and so on.
  Rows sample(uint32_t segments, Random& random) const;
  /// A table that is the same whenever it is asked for: every row, or else two samples.
  Rows table(uint32_t segments) const;
};

std::vector<std::string> arrayTaskNames();

/// A built-in task such as `parity-n`, at its default size. Null for an unknown name. Ignores letter case.
std::shared_ptr<const Task> makeArrayTask(std::string_view name, TableTiming timing);

}  // namespace neurula
