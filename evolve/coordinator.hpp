#pragma once

#include <functional>

#include "evolve/checkpoint.hpp"
#include "evolve/crew.hpp"

namespace neurula::evolve {

struct Ending {
  /// Where a longer run would have gone on from. A last round that the budget cut short is not in it.
  Checkpoint checkpoint;
  Champion champion;
  uint64_t lives = 0;
};

struct Coordination {
  uint32_t islands = 1;
  uint64_t maxLives = 0;
  /// Setting it ends the run soon, once the first round is over.
  const std::atomic<bool>& stop;
  /// Called after each round. A run can go on only from a state that `isCheckpoint`. Any other has a round
  /// that was cut short, or a best that may be false, and then the rounds since the last checkpoint may be
  /// lived again.
  std::function<void(const Checkpoint&, const RoundStatistics&, bool isCheckpoint)> onRound = [](auto&&...) {
  };
  /// Called often while a round is under way.
  std::function<void()> onWait = [] {};
};

/// Runs a search from a checkpoint until it solves its task, spends its lives or is stopped. Neither the
/// crew nor the checkpoint that it went on from leave a trace in the result.
Ending coordinate(const Search& search, Crew& crew, Checkpoint start, const Coordination& coordination);

}  // namespace neurula::evolve
