#include "runtime/tasks/built_in_tasks.hpp"

#include <array>

#include "runtime/tasks/array_tasks.hpp"
#include "runtime/tasks/control_tasks.hpp"
#include "runtime/tasks/episodic_task.hpp"
#include "runtime/tasks/memory_tasks.hpp"
#include "runtime/tasks/pattern.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

/// A function of bits. Each actuator has a character for each row, and sensor i is bit i of the row's number.
struct Gate {
  std::string_view name;
  uint32_t sensors;
  std::array<std::string_view, 2> outputs;
};

constexpr auto kGates = std::to_array<Gate>({
    {"or", 2, {"0111"}},
    {"and", 2, {"0001"}},
    {"nand", 2, {"1110"}},
    {"xor", 2, {"0110"}},
    {"implication-or", 3, {"11110111"}},
    {"majority", 3, {"00010111"}},
    {"multiplexer", 3, {"01010011"}},
    {"half-adder", 2, {"0110", "0001"}},
    {"parity3", 3, {"01101001"}},
});

struct Other {
  std::string_view name;
  std::shared_ptr<const Task> (*make)();
};

constexpr auto kOthers = std::to_array<Other>({
    {"latch", makeLatchTask},
    {"conditioning", makeConditioningTask},
    {"french-flag", makeFrenchFlagTask},
});

Rows rowsOf(const Gate& gate) {
  Rows rows{.sensors = gate.sensors, .actuators = gate.outputs[1].empty() ? 1U : 2U};
  for (uint32_t row = 0; row < 1U << gate.sensors; ++row) {
    rows.steps.push_back(1);
    for (uint32_t sensor = 0; sensor < rows.sensors; ++sensor)
      rows.values.push_back(float(row >> sensor & 1U));
    for (uint32_t actuator = 0; actuator < rows.actuators; ++actuator)
      rows.values.push_back(gate.outputs[actuator][row] == '1' ? 1 : 0);
  }
  return rows;
}

}  // namespace

std::vector<std::string> builtInTaskNames() {
  std::vector<std::string> names;
  for (const Gate& gate : kGates) names.emplace_back(gate.name);
  for (const std::string& name : arrayTaskNames()) names.push_back(name);
  for (const Other& task : kOthers) names.emplace_back(task.name);
  for (const control::Dynamics& task : control::builtInDynamics()) names.emplace_back(task.rules.name);
  return names;
}

std::shared_ptr<const Task> makeBuiltInTask(std::string_view name, TableTiming timing) {
  for (const Gate& gate : kGates)
    if (equalsIgnoringCase(gate.name, name)) return std::make_shared<TruthTable>(rowsOf(gate), timing);
  for (const Other& task : kOthers)
    if (equalsIgnoringCase(task.name, name)) return task.make();
  for (const control::Dynamics& task : control::builtInDynamics())
    if (equalsIgnoringCase(task.rules.name, name)) return control::makeEpisodicTask(task);
  return makeArrayTask(name, timing);
}

}  // namespace neurula
