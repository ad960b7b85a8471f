#pragma once

#include "evolve/search.hpp"

namespace neurula::evolve {

/// A run after a whole number of rounds. In a round, every island has one epoch.
struct Checkpoint {
  uint32_t rounds = 0;
  uint64_t lives = 0;
  uint64_t livesAtLastGain = 0;
  std::vector<Bytes> islands;
  /// By island. Migrants arrive one epoch late, so that an island need not wait for the round before its own.
  std::vector<Bytes> emigrantsDue;
  std::vector<Bytes> emigrantsNext;
  std::optional<Contender> best;
  /// Where the task is solved, `best` is the champion, and these are its results on fresh seeds.
  bool solved = false;
  uint32_t passed = 0;
  uint32_t trials = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rounds, lives, livesAtLastGain, islands, emigrantsDue, emigrantsNext, best, solved, passed,
            trials);
  }
};

struct RoundStatistics {
  uint32_t round = 0;
  uint64_t lives = 0;  ///< Since the run began.
  double bestFitness = 0;
  double meanFitness = 0;
  double diversity = 0;
  double bestMerit = 0;
};

}  // namespace neurula::evolve
