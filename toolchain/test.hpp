#pragma once

#include "runtime/world/nursery.hpp"
#include "support/parallel.hpp"
#include "toolchain/loader.hpp"

namespace neurula {

struct Verdict {
  /// The first life that failed, and the first claim that did in it.
  struct Counterexample {
    uint64_t seed;
    const Claim* claim;
    std::string seen;
  };

  uint64_t passed = 0;
  uint64_t needed = 0;
  std::optional<Counterexample> counterexample;
  uint64_t wiredLate = 0;  ///< The lives that were still making synapses when they were first judged.
  uint64_t latestWiring = 0;

  bool holds() const { return passed >= needed; }
};

/// Lives the genome with each of the expectation's seeds, from `firstSeed` on.
Verdict test(const ir::Genome& genome, const AnyWorld& world, const Expectation& expectation,
             uint64_t firstSeed, const Engine& engine, Threads& threads);

}  // namespace neurula
