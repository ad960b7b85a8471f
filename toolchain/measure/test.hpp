#pragma once

#include "toolchain/measure/score.hpp"

namespace neurula {

/// How one expectation fared.
struct TestResult {
  Verdict verdict;
  uint64_t wiredLate = 0;  ///< The lives that were still making synapses when they were first judged.
  uint64_t latestWiring = 0;
};

/// Tries expectations that are all for one world, each on its own number of seeds from `firstSeed` on. They
/// share their lives, and must outlive the results.
std::vector<TestResult> test(const Candidate& candidate, std::span<const Expectation> expectations,
                             uint64_t firstSeed, const Engine& engine, Threads& threads);

}  // namespace neurula
