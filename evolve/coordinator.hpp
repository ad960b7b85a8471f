#pragma once

#include <functional>

#include "evolve/checkpoint.hpp"
#include "evolve/executor.hpp"

namespace neurula::evolve {

struct Ending {
  /// Where a longer run would have gone on from. A last round that the budget cut short is not in it.
  Checkpoint checkpoint;
  std::optional<Champion> champion;  ///< Nothing where no genome has finished a life.
  uint64_t lives = 0;
  std::vector<Bytes> islands;  ///< Their last states, which may be later than the checkpoint's.
};

/// What a coordinator tells of after each round.
struct RoundReport {
  const Checkpoint& state;
  /// Nothing while there is no champion.
  std::optional<RoundStatistics> statistics;
  bool hasNewChampion;
  /// A run can go on only from a state that is a checkpoint. Any other has a round that the budget cut short.
  bool isCheckpoint;
};

struct CoordinatorOptions {
  uint32_t islands = 1;
  uint64_t maxLives = 0;
  const std::atomic<bool>& stop;  ///< Setting it ends the run soon.
  std::function<void(const RoundReport&)> onRound = [](const RoundReport& /*report*/) {};
  /// Called often while a round is under way.
  std::function<void()> onWait = [] {};
};

/// Whether a run has gone so long without a new champion that it ends. Only one with no goal does.
bool hasStalled(const Checkpoint& state, const Criteria& criteria);

/// Runs a search from a checkpoint until it solves its task, spends its lives, stalls or is stopped. Neither
/// the executor nor the checkpoint that it went on from leave a trace in the result.
Ending coordinate(const Search& search, Executor& executor, Checkpoint start,
                  const CoordinatorOptions& options);

}  // namespace neurula::evolve
