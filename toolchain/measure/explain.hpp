#pragma once

#include "toolchain/load/loader.hpp"
#include "toolchain/measure/score.hpp"
#include "toolchain/model/life_description.hpp"

namespace neurula {

/// What a genome's genes and network do in the life with the first seed, and what is lost without each gene.
struct Explanation {
  /// Knocking out more would take too long, since each is a new genome with lives of its own.
  static constexpr size_t kMostKnockouts = 1000;

  /// How a genome does over the seeds. The figures are means.
  struct Performance {
    bool isScored = false;
    double fitness = 0, neurons = 0, synapses = 0;
    std::array<double, Outcome::kMostMeasures> measures{};
    std::vector<uint64_t> outputHashes;  ///< By seed.
    std::vector<bool> meets;             ///< For each expectation.
  };

  LifeDescription life;
  Performance whole;
  std::vector<Performance> knockouts;  ///< For each of the first genes.
};

/// The specimen must have no errors, and must have come from `loader`. `expectations` are some of its
/// world's.
Explanation explain(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader,
                    Seeds seeds, const Engine& engine, Threads& threads);

}  // namespace neurula
