#pragma once

#include <functional>

#include "runtime/tasks/episode.hpp"
#include "runtime/tasks/lane_trials.hpp"

namespace neurula::control {

/// Lives so many episodes side by side, with their dynamics in lanes too. `onEnd` gets each result, in the
/// order in which the episodes end. Of the scorer, only the errors are changed.
void runEpisodesInLanes(const Dynamics& dynamics, const LaneTrials& trials, uint64_t episodes,
                        const std::function<void(const EpisodeResult&)>& onEnd);

}  // namespace neurula::control
