// A life's outcome as the errors that selection compares. Less is better.
#pragma once

#include <vector>

#include "runtime/model/world.hpp"

namespace neurula::evolve {

/// Selection slows with the number of objectives, and gains little from more than these in one scenario.
inline constexpr size_t kMostCases = 256;

/// How many cases a world's lives have: one for each actuator in each of its task's situations, with the
/// situations pooled so that there are about `most`. It is 0 where there are no targets.
size_t casesIn(const World& world, size_t most = kMostCases);

/// Appends the mean error of each case, on the scale on which 0.5 is just not good enough.
void appendCaseErrors(const Goal& goal, const CaseErrors& life, std::vector<float>& errors);

/// The mean squared error in every `stride`-th case from `first` on.
float meanSquare(std::span<const MeanError> cases, size_t first, size_t stride);

/// A whole life as one error. `cases` are its own, as `appendCaseErrors` gives them.
float overallError(const Goal& goal, const LifeRequest& life, std::span<const float> cases);

}  // namespace neurula::evolve
