#pragma once

#include <chrono>

#include "evolve/checkpoint.hpp"
#include "evolve/examination.hpp"
#include "evolve/executor.hpp"

namespace neurula::evolve {

/// An epoch of every island, in their order.
struct FinishedRound {
  std::vector<FinishedEpoch> epochs;

  uint64_t lives() const;
  double mean(double EpochResult::* figure) const;
  /// The epoch with the best contender, among those that pass the test. Null with none.
  FinishedEpoch* leader(const Criteria& criteria, const std::function<bool(const FinishedEpoch&)>& test);
};

/// Decides which of the islands' contenders are examined, and with how many of a run's lives. Each function
/// adds the lives that it spends to the checkpoint, and gives a new champion without putting it there.
class ChampionSelector {
 public:
  /// Lives again here an epoch that a remote worker gave, and returns whether its result had been false.
  using Corrector = std::function<bool(FinishedEpoch&)>;

  /// The references must outlive it.
  ChampionSelector(const Search& search, uint64_t maxLives, const std::atomic<bool>& stop,
                   Corrector corrects);

  /// No round's examinations take more lives than this, and neither does the end of a run.
  uint64_t mostLives() const { return Examination::mostLives(criteria_); }
  /// What is left of the run's budget.
  uint64_t livesLeft(const Checkpoint& state) const { return maxLives_ - std::min(maxLives_, state.lives); }
  /// The lives to keep from the rounds, for the end of the run.
  uint64_t reserve(const Checkpoint& state) const;
  /// Whether the budget has made an examination go otherwise than it would in a longer run.
  bool wasCutShort() const { return wasCutShort_; }

  /// Examines the round's nominee, and then its best new challenger. `state` does not count the round's own
  /// lives yet. Returns false, and leaves `state` as it was, where the run has been stopped.
  bool examine(FinishedRound& round, Checkpoint& state, std::optional<Champion>& successor);
  /// Gives the leader of the last round its chance, whatever the allowance.
  std::optional<Champion> lastChallenge(Checkpoint& state);
  /// Strips and measures the champion, or else the leader, for the end of the run.
  Champion conclude(Checkpoint& state);
  /// For a run that is stopped in its first round: the best of this job, if it takes only a moment here.
  std::optional<Champion> standIn(const EpochJob& job);

 private:
  /// What the examinations of a round came to.
  struct Findings {
    std::optional<Champion> champion;
    const FinishedEpoch* challenger = nullptr;
    uint64_t livesOfNominee = 0, livesOfChallenge = 0;
    bool wasCutShort = false;
  };

  /// Tells apart the streams of fresh seeds that one round uses.
  enum Occasion : uint8_t { kNomination, kEndOfRun, kChallenge, kLastChallenge };

  Examination examination(Occasion occasion, const Checkpoint& state, uint64_t budget);
  /// Nothing where a result was corrected, so that the round has to be examined again.
  std::optional<Findings> tryToExamine(FinishedRound& round, const Checkpoint& state);
  bool exposesLie(FinishedEpoch& epoch);

  const Criteria& criteria_;
  const uint64_t seed_;
  const std::unique_ptr<Worker> worker_;
  const uint64_t maxLives_;
  const std::atomic<bool>& stop_;
  const Corrector corrects_;
  std::chrono::steady_clock::time_point nextCheck_;
  bool wasCutShort_ = false;
};

}  // namespace neurula::evolve
