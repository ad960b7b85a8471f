#pragma once

#include <functional>

#include "evolve/checkpoint.hpp"

namespace neurula::evolve {

struct Ending {
  /// Where a longer run would have gone on from. A last round that the budget cut short is not in it.
  Checkpoint checkpoint;
  Champion champion;
  uint64_t lives = 0;
  std::vector<RoundStatistics> cutRounds;  ///< Those after the checkpoint.
};

struct Coordination {
  uint32_t islands = 1;
  uint64_t maxLives = 0;
  uint32_t threads = 0;
  /// Setting it ends the run soon, once the first round is over.
  const std::atomic<bool>& stop;
  /// Called after each whole round, on one thread at a time.
  std::function<void(const Checkpoint&, const RoundStatistics&)> onRound;
};

/// Runs a search from a checkpoint until it solves its task, spends its lives or is stopped. Neither the
/// threads nor the checkpoint that it went on from leave a trace in the result.
Ending coordinate(const Search& search, Checkpoint start, const Coordination& coordination);

}  // namespace neurula::evolve
