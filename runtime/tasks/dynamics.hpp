// What defines a built-in control task. Each is a struct with these static members, which serve both one
// episode and several side by side. real_math.hpp says what `Real` is.
//
//   Rules kRules
//   std::array<std::string_view, S> kSensors     Their names, or empty strings for `spt0` and so on.
//   std::array<std::string_view, A> kActuators
//   std::array<double, V> start(Random)          The variables at the start of an episode.
//   std::array<Real, S> sense(const std::array<Real, V>&)                      Levels from 0 to 1.
//   Transition<Real> act(std::array<Real, V>&, const std::array<Real, A>& outputs)
#pragma once

#include <span>
#include <string_view>

#include "compiler/ir/simd_level.hpp"
#include "runtime/tasks/real_math.hpp"
#include "support/random.hpp"

namespace neurula::control {

struct LaneRows;

/// The organism's steps for each action: time for a signal to pass a relay and an output neuron, and to reach
/// the actuator.
inline constexpr uint32_t kStepsForAction = 3;

/// The most variables, the most sensors and the most actuators of any control task.
inline constexpr size_t kMostValues = 6;

struct Rules {
  std::string_view name;
  uint64_t mostActions = 0;  ///< An episode that has not terminated is cut off after so many.
  /// Whether each action earns 1, and to terminate is to fail. Fitness is then the share of `mostActions`
  /// that was reached, and the next three do not apply.
  bool scoresSurvival = false;
  double goal = 0;          ///< The mean return that solves it. Fitness is 1 from there on.
  double poorReturn = 0;    ///< The mean return at which fitness is 0.
  double lowestReward = 0;  ///< What an action counts as where the life ended before it.
  uint64_t episodesInSearch = 0;
  bool needsRewardSensor = false;
  /// Whether an episode can last long and always starts alike, so that its result is worth remembering.
  bool isWorthCaching = false;
};

/// What an action brought.
template <class Real>
struct Transition {
  Real reward;
  Real terminates;  ///< 1 or 0.

  /// What the reward sensor reads in the next step.
  NEURULA_FORMULA Real felt() const { return ifGreater(reward, 1, 1, ifGreater(reward, 0, reward, 0)); }
};

/// A control task's struct as plain data and functions, so that the code that runs episodes is no template.
struct Dynamics {
  /// Takes an action in at least the first `count` lanes, and sets their sensors.
  using LaneStep = void (*)(const LaneRows& rows, uint32_t count);

  Rules rules;
  std::span<const std::string_view> sensors, actuators;
  size_t variables;
  /// Each of these two sets the variables, and the inputs that follow from them.
  void (*start)(Random random, double* state, float* inputs);
  Transition<double> (*act)(const float* outputs, double* state, float* inputs);
  LaneStep (*laneStepFor)(ir::SimdLevel level);
};

/// The arrays, each by lane, that a `LaneStep` reads and writes.
struct LaneRows {
  std::array<double*, kMostValues> state{};
  std::array<float*, kMostValues> inputs{};
  std::array<const float*, kMostValues> outputs{};
  float* feltReward = nullptr;
  double* totalReward = nullptr;
  double* terminated = nullptr;  ///< 1 or 0.
};

}  // namespace neurula::control
