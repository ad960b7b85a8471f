#pragma once

#include <optional>

#include "runtime/lattice_life/deferred_steps.hpp"
#include "runtime/lattice_life/world.hpp"
#include "runtime/tasks/sensor_noise.hpp"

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
  /// If this is false for all of a life's observers, the life may take its later steps and its trials on a
  /// circuit, unobserved. They still see every step up to the last in which a cell or a synapse changes.
  virtual bool needsEveryStep() const { return true; }
};

/// How far a life has come in its task.
struct TaskPosition {
  uint64_t steps = 0;  ///< `kMaxSteps` after a closed loop has failed.
  Tally tally;
  /// In a closed loop, the outputs that it has acted on. Giving it those again brings it to the same state.
  std::vector<float> outputs;
};

/// How one life is watched, and when it is given up.
struct LifeOptions {
  std::span<Observer* const> observers;
  CaseErrors* errors = nullptr;
  uint32_t neuronCap = kNoNeuronCap;  ///< The life ends with the step in which it has more neurons.
  TaskPosition* position = nullptr;   ///< The task goes on from it, and it is moved to where the life ends.
  const std::atomic<bool>* stop = nullptr;  ///< Setting it ends the life with the step under way.
  /// What will be read of the organism, during the life and after it.
  ir::Observed observed = ir::Observed::State;
  bool blocksRegrowth = false;  ///< Whether the organism is an adult from its first injury on.
  /// With it, an episode may be finished on a circuit or recalled, which leaves the organism behind. Give it
  /// only where nothing but the outcome, the errors and the wiring will be read.
  control::EpisodeCache* episodes = nullptr;
  OutputRecord* record = nullptr;  ///< Optional. It must have room for all of the task's situations.
  /// Optional. Trials in lanes run on the circuit that it holds. If it holds none, it gets the organism's.
  std::optional<adult::Circuit>* circuit = nullptr;
};

/// An organism's life in a world, as its task sees it.
class Life final : public Actor {
 public:
  /// `organism` must have just been started or restored, in this world's tissue. Without a cache of
  /// `circuits` they are interpreted.
  Life(Organism& organism, const LatticeWorld& world, const LifeOptions& options = {},
       const adult::KernelCache* circuits = nullptr);

  /// Lives the whole life. After trials the organism is the new adult again.
  Outcome run(uint64_t seed) &&;

  std::span<const float> outputs() const override {
    return recalled_.empty() ? organism_.outputs() : recalled_;
  }
  bool startTrial() override;
  void reward(float level) override { scorer_.tally.lastReward = level; }
  void fail(uint64_t scoredStepsLeft) override;
  void conclude(double fitness, double totalReward) override;
  bool finishOnCircuit(const Finisher& finish) override;

 private:
  void advance(const Stimulus& clean, uint64_t steps) override;
  /// Returns whether the life goes on.
  bool step(const Stimulus& stimulus);
  void defer(const Stimulus& stimulus, uint64_t steps);
  /// Returns false where the trials have to be lived one by one.
  bool runTrialsInLanes();
  /// Calls `run(LaneTrials)`, which returns its steps, unless the organism has no circuit that fits lanes.
  template <class Function>
  bool runOnCircuit(Function run);
  /// Compares the tissue as it is now with the map of types that the task asks for.
  void scorePattern(const PatternTask& pattern);
  bool mustStop() const { return options_.stop != nullptr && options_.stop->load(std::memory_order_relaxed); }
  /// Passes over the steps that the position says have been lived, and returns how many those were.
  uint64_t recall(const Stimulus& stimulus, uint64_t steps);

  Organism& organism_;
  const LatticeWorld& world_;
  LifeOptions options_;
  bool showsEveryStep_;  ///< Whether an observer needs that.
  Scorer scorer_;
  std::optional<OutputRecord> ownRecord_;  ///< For the measures of a data set, where the options have none.
  NoisyStimuli stimuli_;
  /// Only where nothing needs a step's outputs before the life is over.
  std::optional<DeferredSteps> deferred_;
  /// Only once the trials are being lived one by one.
  std::optional<OrganismState> newAdult_;
  uint64_t seed_ = 0;
  uint64_t steps_ = 0;
  uint64_t nextFinish_ = 0;  ///< About the step in which `finishOnCircuit` next tries.
  std::span<const float> recalled_;
  size_t outputsRecalled_ = 0;
  bool failed_ = false;
  std::optional<double> concludedFitness_;
};

}  // namespace neurula
