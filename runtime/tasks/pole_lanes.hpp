#pragma once

#include "runtime/tasks/lane_trials.hpp"

namespace neurula::poles {

/// Lives so many episodes side by side, with the physics in lanes too, and returns the organism's steps in
/// all of them. It exists for `CartPole` and `DoublePole`.
template <class Physics>
uint64_t runInLanes(const LaneTrials& trials, uint64_t episodes);

}  // namespace neurula::poles
