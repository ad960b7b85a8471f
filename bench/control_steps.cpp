// Takes single actions in a built-in control task, for against_gymnasium.py. Each line of input is a state
// and the outputs. Each line of output is the next state, its sensors' levels, the reward, and 1 if it
// terminates.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <vector>

#include "runtime/tasks/control_tasks.hpp"

int main(int argc, char** argv) {
  using neurula::control::Dynamics;
  const std::span<const Dynamics> all = neurula::control::builtInDynamics();
  const auto task = std::ranges::find_if(
      all, [&](const Dynamics& each) { return argc == 2 && each.rules.name == argv[1]; });
  if (task == all.end()) {
    fmt::print(stderr, "usage: control_steps TASK < STATES\n");
    return 2;
  }

  std::vector<double> state(task->variables);
  std::vector<float> outputs(task->actuators.size());
  std::vector<float> inputs(task->sensors.size());
  while (true) {
    for (double& value : state) std::cin >> value;
    for (float& output : outputs) std::cin >> output;
    if (!std::cin) return 0;
    const auto [reward, terminates] = task->act(outputs.data(), state.data(), inputs.data());
    fmt::print("{} {:.17g} {} {}\n", fmt::join(state, " "), fmt::join(inputs, " "), reward, terminates);
  }
}
