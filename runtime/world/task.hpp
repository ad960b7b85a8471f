#pragma once

#include <string>
#include <vector>

#include "runtime/world/tally.hpp"

namespace neurula {

class Life;
struct World;

/// A step's number keys its draws as a 32-bit word.
inline constexpr uint64_t kMaxSteps = 4'000'000'000;

/// Whatever meets a world's stimuli, for as long as a life in that world lasts.
class Subject {
 public:
  virtual ~Subject() = default;

  /// Takes `steps` steps, or as many as the life has left. Returns whether it goes on.
  bool hold(const Stimulus& stimulus, uint64_t steps);

 protected:
  explicit Subject(const World& world);

  /// `steps` is not 0.
  virtual void undergo(const Stimulus& stimulus, uint64_t steps) = 0;
  /// Call it after the task. A life that is longer holds the last inputs, unscored.
  void outlastTask();
  void end() { stepsLeft_ = 0; }

 private:
  uint64_t stepsLeft_;
  bool outlastsTask_;
  std::vector<float> lastInputs_;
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

/// A task that never looks at the outputs, so that its stimuli can be written down before a life begins.
class OpenLoopTask : public Task {
 public:
  void conduct(Life& life, uint64_t seed) const final;
  /// As `conduct`.
  virtual void present(Subject& subject, uint64_t seed) const = 0;
  virtual bool dependsOnSeed() const { return true; }
};

}  // namespace neurula
