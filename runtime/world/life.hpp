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
};

/// An organism's life in a world, as its task sees it.
class Life {
 public:
  /// `organism` must have just been conceived, in a habitat of this world's tissue.
  Life(Organism& organism, const World& world, std::span<Observer* const> observers = {});

  /// Lives the whole life.
  Outcome run(uint64_t seed) &&;

  /// Takes `steps` steps, or as many as the life has left. Returns whether it goes on.
  bool hold(const Stimulus& stimulus, uint64_t steps);
  std::span<const float> outputs() const { return organism_.outputs(); }

 private:
  /// Sets `lastReward_`, and returns whether the step is scored.
  bool score(const Stimulus& stimulus);

  Organism& organism_;
  const World& world_;
  std::span<Observer* const> observers_;
  Outcome outcome_;
  double totalReward_ = 0;
  float lastReward_ = 0;
  std::vector<float> lastInputs_;
};

}  // namespace neurula
