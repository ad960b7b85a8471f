// Tasks in which only the reward tells which of two arms is the better, and the arms swap in mid-episode.
// An output above 0.5 picks arm 1, and any other arm 0. dynamics.hpp has their members' contract.
#pragma once

#include "runtime/tasks/dynamics.hpp"

namespace neurula::control {

/// 1 where the output picks the better arm, and otherwise 0. The arms have swapped once `untilSwap` has been
/// counted down to 0.
template <class Real>
NEURULA_FORMULA Real choosesBetterArm(const Real& output, const Real& firstBetter, const Real& untilSwap) {
  const Real better = ifGreater(untilSwap, 0, firstBetter, 1 - firstBetter);
  return ifGreater(output, 0.5, better, 1 - better);
}

/// One arm pays 1 and the other nothing. The variables are the arm that pays at first, and the pulls until
/// the swap.
struct Bandit {
  static constexpr Rules kRules{
      .name = "bandit", .mostActions = 40, .goal = 35, .episodesInSearch = 8, .needsRewardSensor = true};
  static constexpr auto kSensors = std::to_array<std::string_view>({"ready"});
  static constexpr auto kActuators = std::to_array<std::string_view>({"arm"});

  static std::array<double, 2> start(Random random) {
    return {static_cast<double>(random.below(2)), static_cast<double>(random.between(15, 25))};
  }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 1> sense(const std::array<Real, 2>& /*state*/) {
    return {1};
  }

  template <class Real>
  NEURULA_FORMULA static Transition<Real> act(std::array<Real, 2>& state,
                                              const std::array<Real, 1>& outputs) {
    auto& [firstBetter, untilSwap] = state;
    const Real reward = choosesBetterArm(outputs[0], firstBetter, untilSwap);
    untilSwap = untilSwap - 1;
    return {reward, 0};
  }
};

/// Each of 100 runs passes the corridor, the junction and an arm's end, and only the output at the junction
/// counts. The variables are 1 for the present place and 0 for the other two, the arm that pays more at
/// first, and the choices until the swap.
struct TMaze {
  static constexpr Rules kRules{
      .name = "t-maze", .mostActions = 300, .goal = 90, .episodesInSearch = 8, .needsRewardSensor = true};
  static constexpr auto kSensors = std::to_array<std::string_view>({"corridor", "junction", "arm_end"});
  static constexpr auto kActuators = std::to_array<std::string_view>({"arm"});

  static std::array<double, 5> start(Random random) {
    return {1, 0, 0, static_cast<double>(random.below(2)), static_cast<double>(random.between(35, 65))};
  }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 3> sense(const std::array<Real, 5>& state) {
    return {state[0], state[1], state[2]};
  }

  template <class Real>
  NEURULA_FORMULA static Transition<Real> act(std::array<Real, 5>& state,
                                              const std::array<Real, 1>& outputs) {
    const auto [corridor, junction, armEnd, firstBetter, untilSwap] = state;
    const Real payment = ifGreater(choosesBetterArm(outputs[0], firstBetter, untilSwap), 0, 1, 0.2);
    state = {armEnd, corridor, junction, firstBetter, untilSwap - junction};
    return {junction * payment, 0};
  }
};

}  // namespace neurula::control
