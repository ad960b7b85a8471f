// What a task's targets say by themselves: how near an output must come, how well a constant does, and
// whether any organism could meet them all.
#pragma once

#include "runtime/scoring/goal.hpp"
#include "runtime/tasks/schedule.hpp"

namespace neurula {

/// A tolerance for each actuator: `given`, or else 0.5 where every target is 0 or 1, or else a twentieth of
/// the range of that actuator's targets and at least 0.001. `rows` is null where all are 0 or 1.
std::vector<float> tolerancesFor(const Rows* rows, uint32_t actuators, std::optional<float> given);

/// Throws `Error`, naming both rows, where two rows of a table have the same inputs, and targets that no one
/// output is within tolerance of. `name` is what the message calls the table.
void requireConsistent(const Rows& table, std::span<const float> tolerances, std::string_view name);

/// What shows in the targets of some lives of a task.
struct TargetSurvey {
  bool anyScored = false;
  /// Nothing where no actuator's targets vary.
  std::optional<ConstantBaseline> baseline;
  /// A step at which two seeds ask for outputs that exclude each other, though an organism has met the same
  /// until then. An output is always at least one step behind its input.
  std::optional<uint64_t> unknowableStep;
};

TargetSurvey surveyTargets(const OpenLoopTask& task, uint64_t steps, std::span<const float> tolerances);

}  // namespace neurula
