#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>

namespace neurula {

class Life;

/// A step's number keys its draws as a 32-bit word.
inline constexpr uint64_t kMaxSteps = 4'000'000'000;

/// In place of an expected output, where it is not scored.
inline constexpr float kUnscored = std::numeric_limits<float>::quiet_NaN();

/// What an organism meets in a step.
struct Stimulus {
  std::span<const float> inputs;
  std::span<const float> expected;  ///< A value for each actuator, or empty where none is scored.
  uint32_t situation = 0;           ///< Which of the task's situations this is, where it is scored.
  bool rewardsSurvival =
      false;  ///< In a closed loop: the step is scored, with a reward of 1 for having got here.
};

/// Gives a life its inputs and its rewards. Any number of threads may share one.
class Task {
 public:
  virtual ~Task() = default;

  virtual uint32_t sensors() const = 0;
  virtual uint32_t actuators() const = 0;
  /// The most steps that it can take.
  virtual uint64_t length() const = 0;
  /// Whether a life that does badly is over much sooner.
  virtual bool canEndEarly() const { return false; }
  /// How many situations it scores apart: a truth table's rows, say. Each has a *case* for every actuator.
  virtual uint32_t situations() const = 0;

  /// Calls `Life::hold` until it is done or that returns false. What is left to chance depends on `seed`
  /// alone.
  virtual void conduct(Life& life, uint64_t seed) const = 0;

  /// The body of a world file's `[task]` table that gives this task, and needs no other file.
  virtual std::string toToml() const = 0;
};

}  // namespace neurula
