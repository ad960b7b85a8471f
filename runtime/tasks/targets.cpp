#include "runtime/tasks/targets.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace neurula {
namespace {

/// The lowest and the highest of some targets.
struct Range {
  float low = 1, high = 0;

  /// Passes over `kUnscored`.
  void include(float target) {
    if (target < low) low = target;
    if (target > high) high = target;
  }
  float width() const { return std::max(0.0F, high - low); }
  bool exceeds(float tolerance) const { return width() >= 2 * tolerance; }
};

uint64_t hashOf(std::span<const float> values, uint64_t before) {
  return XXH3_64bits_withSeed(values.data(), values.size_bytes(), before);
}

/// The targets of several lives.
struct TargetLog {
  /// By actuator: each target, and how much it weighs in the sum of the rewards.
  std::vector<std::map<float, double>> weights;
  double scoredSteps = 0;
  /// By a hash of all that came before a step, and the actuator: what is asked in that step.
  std::map<std::pair<uint64_t, uint32_t>, Range> byHistory;
  std::optional<uint64_t> unknowableStep;
};

/// Writes one life's targets into a log.
class TargetRecorder final : public Agent {
 public:
  TargetRecorder(const Task& task, uint64_t steps, std::span<const float> tolerances, TargetLog& log)
      : Agent(&task, steps, task.sensors()), tolerances_(tolerances), log_(log) {}

 private:
  void advance(const Stimulus& stimulus, uint64_t steps) override {
    constexpr uint64_t kMostHistories = 100'000;
    const auto scored = static_cast<double>(
        std::ranges::count_if(stimulus.expected, [](float target) { return !std::isnan(target); }));
    log_.scoredSteps += scored > 0 ? static_cast<double>(steps) : 0;
    for (uint32_t actuator = 0; actuator < stimulus.expected.size(); ++actuator) {
      const float target = stimulus.expected[actuator];
      if (std::isnan(target)) continue;
      log_.weights[actuator][target] += static_cast<double>(steps) / scored;
      if (log_.unknowableStep || log_.byHistory.size() >= kMostHistories) continue;
      Range& asked = log_.byHistory[{history_, actuator}];
      asked.include(target);
      if (asked.exceeds(tolerances_[actuator])) log_.unknowableStep = step_;
    }
    step_ += steps;
    history_ = hashOf(stimulus.expected, hashOf(stimulus.inputs, history_ + steps));
  }

  std::span<const float> tolerances_;
  TargetLog& log_;
  uint64_t step_ = 0;
  uint64_t history_ = 0;
};

/// The weighted sum of the distances from the constant that makes it least, which is the weighted median.
double leastTotalError(const std::map<float, double>& weights) {
  double left = 0;
  for (const auto& [target, weight] : weights) left += weight / 2;
  const auto median =
      std::ranges::find_if(weights, [&](const auto& each) { return (left -= each.second) <= 0; });
  double total = 0;
  for (const auto& [target, weight] : weights) total += weight * std::fabs(target - median->first);
  return total;
}

}  // namespace

std::vector<float> tolerancesFor(const Rows* rows, uint32_t actuators, std::optional<float> given) {
  constexpr float kShareOfRange = 0.05F;
  constexpr float kLeast = 0.001F;
  std::vector<float> tolerances(actuators, given.value_or(Goal::kBinaryTolerance));
  if (given || rows == nullptr) return tolerances;

  std::vector<Range> ranges(actuators);
  bool isBinary = true;
  for (size_t row = 0; row < rows->size(); ++row) {
    for (uint32_t actuator = 0; const float target : rows->expected(row)) {
      ranges[actuator++].include(target);
      if (target > 0 && target < 1) isBinary = false;
    }
  }
  for (uint32_t actuator = 0; !isBinary && actuator < actuators; ++actuator)
    tolerances[actuator] = std::max(kLeast, kShareOfRange * ranges[actuator].width());
  return tolerances;
}

void requireConsistent(const Rows& table, std::span<const float> tolerances, std::string_view name) {
  const auto isBefore = [&](size_t a, size_t b) {
    return std::ranges::lexicographical_compare(table.inputs(a), table.inputs(b));
  };
  // For the first row with each set of inputs: by actuator, the rows with the lowest and the highest target.
  std::map<size_t, std::vector<std::pair<size_t, size_t>>, decltype(isBefore)> extremes(isBefore);
  for (size_t row = 0; row < table.size(); ++row) {
    auto& ends = extremes.try_emplace(row, table.actuators, std::pair(row, row)).first->second;
    for (uint32_t actuator = 0; actuator < table.actuators; ++actuator) {
      const auto targetIn = [&](size_t some) { return table.expected(some)[actuator]; };
      auto& [lowest, highest] = ends[actuator];
      if (std::isnan(targetIn(lowest)) || targetIn(row) < targetIn(lowest)) lowest = row;
      if (std::isnan(targetIn(highest)) || targetIn(row) > targetIn(highest)) highest = row;
      if (!Range{targetIn(lowest), targetIn(highest)}.exceeds(tolerances[actuator])) continue;

      const auto [first, second] = std::minmax(lowest, highest);
      const std::string lines =
          table.lines.empty() ? ""
                              : fmt::format(", on lines {} and {}", table.lines[first], table.lines[second]);
      throw Error(fmt::format("rows {} and {} of {}{}{} contradict each other: for the same inputs, one asks "
                              "for {} and the other for {}",
                              first + 1, second + 1, printable(name), lines, lines.empty() ? "" : ",",
                              targetIn(first), targetIn(second)),
                  "remove one of them, or say what would do by `task.tolerance` or an `[[expect]]`");
    }
  }
}

TargetSurvey surveyTargets(const OpenLoopTask& task, uint64_t steps, std::span<const float> tolerances) {
  constexpr uint64_t kStepsInAll = 10'000'000;
  constexpr uint64_t kMostSeeds = 32;
  const uint64_t stepsInLife = std::max<uint64_t>(1, std::min(steps, task.length()));
  const uint64_t seeds =
      task.dependsOnSeed() ? std::clamp<uint64_t>(kStepsInAll / stepsInLife, 1, kMostSeeds) : 1;
  TargetLog log{.weights = decltype(TargetLog::weights)(task.actuators())};
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    TargetRecorder recorder(task, steps, tolerances, log);
    task.present(recorder, seed);
  }

  ConstantBaseline baseline{.fitness = 1};
  for (const std::map<float, double>& weights : log.weights) {
    if (weights.empty()) continue;
    baseline.fitness -= leastTotalError(weights) / log.scoredSteps;
    baseline.worstError =
        std::max(baseline.worstError, (weights.rbegin()->first - weights.begin()->first) / 2);
  }
  return {log.scoredSteps > 0, baseline.worstError > 0 ? std::optional(baseline) : std::nullopt,
          log.unknowableStep};
}

}  // namespace neurula
