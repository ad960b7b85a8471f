#pragma once

#include "evolve/lattice/reproduction.hpp"
#include "evolve/lattice/tuner.hpp"
#include "evolve/lattice/turns.hpp"

namespace neurula::evolve {

/// All that an island of the default method keeps from one epoch to the next.
struct LexicaseState {
  std::vector<Individual> population;
  /// The population from a store of version 1. Its errors there followed other rules, so it has to live
  /// again.
  std::vector<Heir> heirs;
  /// As in `Reproduction::Memory`.
  std::vector<uint32_t> seen = std::vector<uint32_t>(Reproduction::kSeenSlots);
  NominationBar bar;
  Noise noise;
  uint32_t restarts = 0;
  uint32_t founders = 0;
  uint32_t ancestorsNeurons = 0;
  uint64_t livesWithoutGain = 0;
  double record = std::numeric_limits<double>::lowest();  ///< The highest merit since the last restart.
  OperatorRecord operators;
  TunerState tuner;
  Turns turns;
  /// What checking tuned genomes may still take. Each generation adds to it, and one check may overdraw it.
  int64_t livesToCheckTuned = 0;

  /// Whether an island with these settings and this evaluator could have left it.
  bool isValid(const LatticeSettings& settings, const Evaluator& evaluator) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(population, heirs, seen, bar, noise, restarts, founders, ancestorsNeurons, livesWithoutGain,
            record, operators, tuner, turns, livesToCheckTuned);
  }
};

/// `Method::genotypesOf` for the default method.
std::vector<Bytes> lexicaseGenotypes(const Bytes& state, bool isOfVersion1);

/// `Search::upgradeIsland` for the default method.
Bytes upgradeLexicaseState(const Bytes& bytes);

}  // namespace neurula::evolve
