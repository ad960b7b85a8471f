#pragma once

#include <atomic>

#include "runtime/adult/circuit_kernel.hpp"
#include "runtime/scoring/scorer.hpp"
#include "runtime/tasks/sensor_noise.hpp"

namespace neurula {

class Actor;

/// What a task needs in order to run its trials side by side, each in a lane of a compiled adult.
struct LaneTrials {
  const adult::Circuit& circuit;  ///< `AdultLanes::fits` it.
  adult::Backend backend;
  Scorer& scorer;
  uint64_t seed;
  const std::atomic<bool>* stop;  ///< Optional.
  SensorNoise noise{};
  Actor* actor = nullptr;  ///< For a task that calls `Actor::conclude`.

  bool mustStop() const { return stop != nullptr && stop->load(std::memory_order_relaxed); }
};

}  // namespace neurula
