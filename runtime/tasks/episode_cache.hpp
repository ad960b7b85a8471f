#pragma once

#include <deque>
#include <vector>

#include "runtime/tasks/episode.hpp"
#include "runtime/tasks/lane_trials.hpp"

namespace neurula::control {

/// Finishes episodes on a circuit, and remembers how the latest long ones ended. Many seeds grow the same
/// circuit, and then only the first has to live the episode. It serves one world, on one thread.
class EpisodeCache {
 public:
  /// Lives the rest of an episode that has no noise, or recalls it. Of the scorer, only the errors are
  /// changed.
  EpisodeResult finish(const Episode& episode, const LaneTrials& circuit);

  /// How many episodes it has recalled.
  uint64_t hits() const { return hits_; }

 private:
  /// All that the rest of an episode depends on.
  using Key = std::vector<uint32_t>;

  struct Ending {
    EpisodeResult result;
    ErrorTotals outputs;
    std::array<float, kMostValues> firstOutputs{};
  };

  static Ending live(Episode episode, const LaneTrials& circuit);
  Ending recallOrLive(const Episode& episode, const LaneTrials& circuit);

  std::deque<std::pair<Key, Ending>> entries_;
  uint64_t hits_ = 0;
};

}  // namespace neurula::control
