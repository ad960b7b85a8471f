#pragma once

#include <optional>

#include "runtime/lattice/organism.hpp"
#include "runtime/world/world.hpp"

namespace neurula {

/// Sees each step of a life as it ends.
class Observer {
 public:
  struct Step {
    uint64_t number;  ///< From the start of the task.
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
  LedgerTotals totals;
  std::vector<MeanError> cases;
  std::vector<float> firstOutputs;

  /// Call it before each life.
  void reset(size_t caseCount, size_t actuators);
};

/// How far a life has come in its task.
struct Bookmark {
  uint64_t steps = 0;  ///< `kMaxSteps` after a closed loop has failed.
  Tally tally;
  /// In a closed loop, the outputs that it has acted on. Giving it those again brings it to the same state.
  std::vector<float> outputs;
};

inline constexpr uint32_t kNoNeuronCap = ~uint32_t{0};

/// Who watches a life, and when to give it up.
struct Attendance {
  std::span<Observer* const> observers;
  Ledger* ledger = nullptr;
  uint32_t neuronCap = kNoNeuronCap;  ///< The life ends with the step in which it has more neurons.
  Bookmark* bookmark = nullptr;       ///< The task goes on from it, and it is moved to where the life ends.
};

/// An organism's life in a world, as its task sees it.
class Life final : public Subject {
 public:
  /// `organism` must have just been conceived or revived, in a habitat of this world's tissue.
  Life(Organism& organism, const World& world, const Attendance& attendance = {});

  /// Lives the whole life.
  Outcome run(uint64_t seed) &&;

  /// Ends a closed loop that has failed. The steps that it would still have scored count, with no reward.
  void fail(uint64_t scoredStepsLeft);
  /// Ends a life that its task judges as a whole. `fitness` is in [0, 1].
  void conclude(double fitness, bool passes);
  /// What the reward sensor reads in the next step, in [0, 1].
  void reward(float level) { tally_.lastReward = level; }
  std::span<const float> outputs() const { return recalled_.empty() ? organism_.outputs() : recalled_; }

 private:
  void undergo(const Stimulus& stimulus, uint64_t steps) override;
  /// Passes over the steps that the bookmark says have been lived, and returns how many those were.
  uint64_t recall(const Stimulus& stimulus, uint64_t steps);

  Organism& organism_;
  const World& world_;
  Attendance attendance_;
  Tally tally_;
  uint64_t steps_ = 0;
  std::span<const float> recalled_;
  size_t outputsRecalled_ = 0;
  bool failed_ = false;
};

}  // namespace neurula
