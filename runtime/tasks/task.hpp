#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/scoring/tally.hpp"
#include "runtime/tissue/segmentation.hpp"

namespace neurula {

class Task;
struct LaneTrials;
struct Rows;
namespace control {
class EpisodeCache;
}

/// The most steps in a life. A step's number is part of the counter of its random draws, and must fit 32
/// bits.
inline constexpr uint64_t kMaxSteps = 4'000'000'000;

/// What a task shows its stimuli to: an organism, or something that only writes them down. It keeps a task
/// within the length of a life.
class Agent {
 public:
  virtual ~Agent() = default;

  /// Takes `steps` steps, or as many as the life has left. Returns whether it goes on.
  bool hold(const Stimulus& stimulus, uint64_t steps);
  /// A task with trials calls this before each trial, which puts the organism back as it was before the
  /// first. Returns false where the task should stop. Either the life is over, or the agent has lived all the
  /// trials at once through `Task::runInLanes`.
  virtual bool startTrial() { return goesOn(); }

 protected:
  /// For a life of so many steps with this task, which may be null.
  Agent(const Task* task, uint64_t steps, uint32_t sensors);

  /// `steps` is not 0.
  virtual void advance(const Stimulus& stimulus, uint64_t steps) = 0;
  /// Call it after the task. A life that is longer holds the last inputs, unscored.
  void outlastTask();
  bool goesOn() const { return stepsLeft_ > 0; }
  void end() { stepsLeft_ = 0; }

 private:
  uint64_t stepsLeft_;
  bool outlastsTask_;
  std::vector<float> lastInputs_;
};

/// An agent that answers with outputs, which a closed-loop task acts on.
class Actor : public Agent {
 public:
  virtual std::span<const float> outputs() const = 0;
  /// Sets what the reward sensor reads in the next step, in [0, 1].
  virtual void reward(float level) = 0;
  /// Ends an episode that has failed. The steps that it would still have scored count, with no reward.
  virtual void fail(uint64_t scoredStepsLeft) = 0;
  /// Ends a life whose task works out the fitness and the return by itself. With trials, call it once, with
  /// their mean return.
  virtual void conclude(double fitness, double totalReward) = 0;

  /// Lives and scores the rest of an episode on the organism's circuit, and returns how many steps that took.
  using Finisher = std::function<uint64_t(const LaneTrials&, control::EpisodeCache&)>;
  /// Calls `finish` and ends the life, where the organism's wiring is final and only the outcome is wanted.
  /// Returns whether it did.
  virtual bool finishOnCircuit(const Finisher& /*finish*/) { return false; }

 protected:
  using Agent::Agent;
};

/// Gives a life its inputs and its rewards. Any number of threads may share one.
class Task {
 public:
  virtual ~Task() = default;

  virtual uint32_t sensors() const = 0;
  virtual uint32_t actuators() const = 0;
  /// The most steps that it can take.
  virtual uint64_t length() const = 0;
  /// How many situations it scores apart: a truth table's rows, say. Each has a *case* for every actuator.
  virtual uint32_t situations() const = 0;
  /// The rows that hold its targets. Null where it has none, or all are 0 or 1.
  virtual const Rows* rows() const { return nullptr; }

  /// How its sensors and actuators stand in arrays. By default, as the columns of its `rows` do.
  virtual Segmentation segmentation() const;
  /// The same task at another size. Null where it has only one.
  virtual std::shared_ptr<const Task> withSegments(uint32_t /*segments*/) const { return nullptr; }

  /// Whether a life is an episode: it has no targets, is judged by its return, and may end early.
  virtual bool isEpisodic() const { return false; }
  /// For episodes: the mean return that solves it in lives of so many steps, unless the world gives another.
  virtual std::optional<double> goal(uint64_t /*steps*/) const { return std::nullopt; }
  /// For episodes: whether fitness is the share of the task's length that a life lasted.
  virtual bool scoresSurvival() const { return false; }

  /// Whether it can be solved only by learning from the reward, so that its worlds have a reward sensor.
  virtual bool needsRewardSensor() const { return false; }
  /// Names for the sensors and the actuators, where the world gives none. Empty for `spt0`, `apt0` and so on.
  virtual std::vector<std::string> sensorNames() const { return {}; }
  virtual std::vector<std::string> actuatorNames() const { return {}; }

  /// How many episodes a search gives each life as trials, unless the world says. 0 leaves the task as it is.
  virtual uint64_t episodesInSearch() const { return 0; }
  /// How many trials of the adult it has, or 0 where it is one unbroken life.
  virtual uint64_t trials() const { return 0; }
  /// For a task with trials: scores them all as `run` would, and returns how many steps they took. With 0
  /// it declines, and they are lived one by one.
  virtual uint64_t runInLanes(const LaneTrials& /*trials*/) const { return 0; }
  /// The same task as so many trials of an organism that is an adult from that step. Null where it has no
  /// such form.
  virtual std::shared_ptr<const Task> withEpisodes(uint64_t /*episodes*/, uint32_t /*adultAt*/) const {
    return nullptr;
  }

  /// Calls `Agent::hold` until it is done or that returns false. What is left to chance depends on `seed`
  /// alone.
  virtual void run(Actor& actor, uint64_t seed) const = 0;
  /// The body of a world file's `[task]` table that gives this task, and needs no other file.
  virtual std::string toToml() const = 0;
};

/// A task that never looks at the outputs, so that its stimuli can be written down before a life begins.
class OpenLoopTask : public Task {
 public:
  void run(Actor& actor, uint64_t seed) const final { present(actor, seed); }
  /// As `run`.
  virtual void present(Agent& agent, uint64_t seed) const = 0;
  /// False where it presents the same stimuli with every seed.
  virtual bool dependsOnSeed() const { return true; }
};

}  // namespace neurula
