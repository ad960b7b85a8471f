#pragma once

#include <functional>
#include <mutex>

#include "python/core/spaces.hpp"
#include "runtime/adult/circuit_kernel.hpp"

namespace neurula::python {

/// What acts in an episode. It takes `steps` steps with these inputs, of which the first has the reward, and
/// returns its outputs. It returns none where its life is over.
using Policy =
    std::function<std::span<const float>(std::span<const float> inputs, float reward, uint64_t steps)>;

/// What one episode came to.
struct Episode {
  double totalReward = 0;
  uint64_t actions = 0;
  /// The outputs of its first action, and then those of the first action that had others.
  std::vector<std::vector<float>> distinctOutputs;
};

/// Takes policies through episodes of a Python object that has Gymnasium's `reset` and `step`. Its functions
/// need the GIL.
class EpisodePlayer {
 public:
  /// Each action takes `hold` steps, and an episode has at most `mostActions`.
  EpisodePlayer(py::object environment, std::shared_ptr<Space> observations, std::shared_ptr<Space> actions,
                uint64_t hold, uint64_t mostActions);

  uint32_t sensors() const { return observations_->sensors(); }
  uint32_t actuators() const { return actions_->actuators(); }
  uint64_t hold() const { return hold_; }
  /// The most steps that the actions of one episode take.
  uint64_t mostSteps() const { return mostActions_ * hold_; }

  /// An environment can be in only one episode at a time, so a thread holds this lock while it plays.
  [[nodiscard]] std::unique_lock<std::mutex> reserve() const;

  /// The policy first takes `warmup` steps on the first observation. Throws what the environment raises, and
  /// `Error` for what it should not return.
  Episode play(const Policy& policy, uint32_t seed, uint64_t warmup) const;
  /// An episode for each seed, each with a new copy of an adult. Setting `stop`, which may be null, cuts them
  /// short.
  std::vector<Episode> play(const adult::Circuit& circuit, const adult::Backend& backend,
                            std::span<const uint32_t> seeds, const std::atomic<bool>* stop) const;

 private:
  py::object environment_;
  std::shared_ptr<Space> observations_, actions_;
  uint64_t hold_, mostActions_;
  mutable std::mutex mutex_;
};

}  // namespace neurula::python
