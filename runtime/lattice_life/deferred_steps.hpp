#pragma once

#include "runtime/lattice/organism.hpp"
#include "runtime/scoring/scorer.hpp"

namespace neurula {

/// Collects the stimuli of a task that never looks at the outputs, so that a compiled organism can take many
/// steps at once. It holds a bounded number of them.
class DeferredSteps {
 public:
  explicit DeferredSteps(const Tissue& tissue) : sensors_(tissue.sensors), actuators_(tissue.actuators) {}

  /// Takes as many of the steps as there is room for, and returns how many those were.
  uint64_t add(const Stimulus& stimulus, uint64_t steps);
  bool isFull() const;
  /// Lives and scores the steps so far, and forgets them. Where there are any, the organism
  /// `canFollowScript`.
  void live(Organism& organism, Scorer& scorer);

 private:
  /// Some steps that are scored against the same expected outputs.
  struct Scored {
    Interval steps;
    uint32_t situation;
  };

  uint32_t mostSteps() const;

  size_t sensors_, actuators_;
  adult::InputScript script_;
  std::vector<Scored> scored_;
  std::vector<float> expected_;  ///< By entry of `scored_`, and then by actuator.
  std::vector<float> outputs_;
};

}  // namespace neurula
