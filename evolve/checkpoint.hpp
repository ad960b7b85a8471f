#pragma once

#include "evolve/champion.hpp"

namespace neurula::evolve {

/// A run after a whole number of rounds. In a round, every island has one epoch.
struct Checkpoint {
  uint32_t rounds = 0;
  uint64_t lives = 0;
  /// When the champion's merit last rose by a share worth having, and to what.
  uint64_t livesAtLastGain = 0;
  double meritAtLastGain = 0;
  std::vector<Bytes> islands;
  /// By island. Migrants arrive one epoch late, so that an island need not wait for the round before its own.
  std::vector<Bytes> emigrantsDue;
  std::vector<Bytes> emigrantsNext;
  std::optional<Champion> champion;
  /// The best contender of the latest round, which has a last chance to become champion as the run ends.
  std::optional<Contender> leader;
  /// How many lives challenges may still take. It grows with each round, and may be overdrawn once.
  int64_t challengeAllowance = 0;
  std::vector<uint64_t> lastChallengers;  ///< By island: the hash of the genotype that last challenged.

  bool isSolved() const { return champion && champion->solved; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rounds, lives, livesAtLastGain, meritAtLastGain, islands, emigrantsDue, emigrantsNext, champion,
            leader, challengeAllowance, lastChallengers);
  }
};

/// A row of the run store's `statistics`. The best figures are a champion's, from fresh seeds, and never
/// fall.
struct RoundStatistics {
  uint32_t round = 0;
  uint64_t lives = 0;  ///< Since the run began.
  double bestFitness = 0;
  double meanFitness = 0;
  double diversity = 0;
  double bestMerit = 0;
};

}  // namespace neurula::evolve
