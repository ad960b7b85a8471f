#pragma once

#include <optional>

#include "runtime/lattice/organism.hpp"
#include "runtime/world/world.hpp"

namespace neurula {

struct Outcome {
  double fitness = 0;    ///< The mean reward of the scored steps, or 0 with none.
  float worstError = 0;  ///< The largest distance of a scored output from what was expected.
  uint32_t neurons = 0;
  uint64_t synapses = 0;
  uint64_t steps = 0;
  uint64_t scoredSteps = 0;

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

/// Sees each step of a life as it ends.
class Observer {
 public:
  struct Step {
    uint64_t number;
    const Stimulus& stimulus;
    std::optional<float> reward;
    const Organism& organism;
  };

  virtual ~Observer() = default;
  virtual void observe(const Step& step) = 0;
  /// Asked after each step. True ends the life there.
  virtual bool hasSeenEnough() const { return false; }
};

/// A life's errors in more detail than its outcome has, for a search to select on.
struct Ledger {
  struct Mean {
    float sum = 0;
    uint32_t count = 0;

    void add(float error) {
      sum += error;
      ++count;
    }
    float value() const { return count == 0 ? 0 : sum / static_cast<float>(count); }
  };

  /// A task's cases wrap around where there are fewer of these.
  std::vector<Mean> cases;
  /// Of the outputs that should be below 0.5, and of the others.
  std::array<Mean, 2> byExpectation;
  /// Whether an output was ever different in two scored steps.
  bool outputVaried = false;
  std::vector<float> firstOutputs;

  void reset(size_t caseCount) {
    cases.assign(caseCount, {});
    byExpectation = {};
    outputVaried = false;
    firstOutputs.clear();
  }
  void record(const Stimulus& stimulus, std::span<const float> outputs);
};

/// Who watches a life, and when to give it up.
struct Attendance {
  std::span<Observer* const> observers;
  Ledger* ledger = nullptr;
  uint32_t neuronCap = ~uint32_t{0};  ///< The life ends with the step in which it has more neurons.
};

/// An organism's life in a world, as its task sees it.
class Life {
 public:
  /// `organism` must have just been conceived, in a habitat of this world's tissue.
  Life(Organism& organism, const World& world, const Attendance& attendance = {});

  /// Lives the whole life.
  Outcome run(uint64_t seed) &&;

  /// Takes `steps` steps, or as many as the life has left. Returns whether it goes on.
  bool hold(const Stimulus& stimulus, uint64_t steps);
  /// Ends a closed loop that has failed. The steps that it would still have scored count, with no reward.
  void fail(uint64_t scoredStepsLeft);
  std::span<const float> outputs() const { return organism_.outputs(); }

 private:
  /// Sets `lastReward_`, and returns whether the step is scored.
  bool score(const Stimulus& stimulus);

  Organism& organism_;
  const World& world_;
  Attendance attendance_;
  uint64_t length_;
  Outcome outcome_;
  double totalReward_ = 0;
  float lastReward_ = 0;
  std::vector<float> lastInputs_;
};

}  // namespace neurula
