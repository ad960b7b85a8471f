#include "evolve/coordinator.hpp"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "support/parallel.hpp"

namespace neurula::evolve {
namespace {

/// From this length on, an island may start its next epoch while others finish theirs.
constexpr uint64_t kShortestOverlappingEpoch = 256;
/// An island hears from this many of those before it in a ring.
constexpr uint32_t kNeighbours = 3;

class Coordinator {
 public:
  Coordinator(const Search& search, Checkpoint start, const Coordination& coordination)
      : search_(search),
        pace_(search.pace()),
        coordination_(coordination),
        islands_(coordination.islands),
        state_(std::move(start)) {
    for (std::vector<Bytes>* byIsland : {&state_.islands, &state_.emigrantsDue, &state_.emigrantsNext})
      byIsland->resize(islands_);
    for (Round& round : rounds_) round.resize(islands_);
  }

  Ending run() && {
    Threads threads(coordination_.threads);
    over_ = state_.solved || !fitsWholeRounds(1);
    threads.forEach(std::min(threads.count(), islands_),
                    [&](size_t /*index*/, size_t /*thread*/) { serve(); });
    return finish(threads);
  }

 private:
  struct Slot {
    bool started = false;
    std::optional<EpochResult> result;
  };
  using Round = std::vector<Slot>;

  uint64_t quotaOf(uint32_t epoch) const {
    uint64_t quota = pace_.shortestEpoch;
    for (; epoch > 0 && quota < pace_.longestEpoch; --epoch) quota += quota / 12;
    return std::min(quota, pace_.longestEpoch);
  }

  uint64_t livesLeft() const {
    return coordination_.maxLives - std::min(coordination_.maxLives, state_.lives);
  }

  /// Whether so many rounds fit in the budget, however they turn out, with lives to spare for the end.
  bool fitsWholeRounds(uint32_t count) const {
    const uint64_t round =
        islands_ * (quotaOf(state_.rounds + count - 1) + pace_.longestTrial) + pace_.longestExamination;
    return count * round + pace_.longestExamination <= livesLeft();
  }

  const std::atomic<bool>& stopFlag() const { return state_.best ? coordination_.stop : never_; }

  EpochJob jobFor(uint32_t island, uint32_t ahead) const {
    const uint32_t epoch = state_.rounds + ahead;
    EpochJob job{island, epoch, quotaOf(epoch), quotaOf(epoch) + pace_.longestTrial};
    job.state = ahead == 0 ? state_.islands[island] : rounds_[0][island].result->state;
    const std::vector<Bytes>& emigrants = ahead == 0 ? state_.emigrantsDue : state_.emigrantsNext;
    for (uint32_t distance = 1; distance <= std::min(kNeighbours, islands_ - 1); ++distance)
      if (const Bytes& migrant = emigrants[(island + islands_ - distance) % islands_]; !migrant.empty())
        job.migrants.push_back(migrant);
    return job;
  }

  std::optional<EpochJob> takeJob() {
    const bool nominated = std::ranges::any_of(
        rounds_[0], [](const Slot& slot) { return slot.result && slot.result->nominates; });
    const bool overlaps =
        !nominated && quotaOf(state_.rounds) >= kShortestOverlappingEpoch && fitsWholeRounds(2);
    for (uint32_t ahead = 0; ahead <= (overlaps ? 1 : 0); ++ahead) {
      for (uint32_t island = 0; island < islands_; ++island) {
        if (rounds_[ahead][island].started || (ahead > 0 && !rounds_[0][island].result)) continue;
        rounds_[ahead][island].started = true;
        return jobFor(island, ahead);
      }
    }
    return std::nullopt;
  }

  /// Each thread takes whatever there is to do next, so the run goes on however few of them get a core.
  void serve() {
    std::unique_lock lock(mutex_);
    try {
      std::unique_ptr<Worker> worker;
      while (!over_) {
        if (!worker) worker = search_.makeWorker();
        if (!closing_ &&
            std::ranges::all_of(rounds_[0], [](const Slot& slot) { return slot.result.has_value(); })) {
          closeRound(*worker, lock);
        } else if (const std::optional<EpochJob> job = takeJob()) {
          runJob(*worker, *job, lock);
        } else {
          progressed_.wait(lock);
          continue;
        }
        progressed_.notify_all();
      }
    } catch (...) {
      if (!lock) lock.lock();
      over_ = true;
      progressed_.notify_all();
      throw;
    }
  }

  void runJob(Worker& worker, const EpochJob& job, std::unique_lock<std::mutex>& lock) {
    const std::atomic<bool>& stop = stopFlag();
    lock.unlock();
    EpochResult result = worker.runEpoch(job, stop);
    lock.lock();
    over_ |= stop;
    if (!over_) rounds_[job.epoch - state_.rounds][job.island].result = std::move(result);
  }

  void closeRound(Worker& worker, std::unique_lock<std::mutex>& lock) {
    closing_ = true;
    lock.unlock();  // Others only read this round and the state meanwhile.
    Checkpoint next = state_;
    const RoundStatistics statistics = absorb(next, worker);
    const bool spoiled = stopFlag() && !next.solved;
    if (!spoiled) coordination_.onRound(next, statistics);
    lock.lock();
    closing_ = false;
    if (!spoiled) state_ = std::move(next);
    rounds_[0] = std::exchange(rounds_[1], Round(islands_));
    over_ |= coordination_.stop || state_.solved || !fitsWholeRounds(1);
  }

  /// Takes the finished round into `state`, and examines its best nominee.
  RoundStatistics absorb(Checkpoint& state, Worker& worker) const {
    RoundStatistics statistics{state.rounds};
    std::swap(state.emigrantsDue, state.emigrantsNext);
    const Contender* nominee = nullptr;
    bool gained = false;
    for (uint32_t island = 0; island < islands_; ++island) {
      const EpochResult& result = *rounds_[0][island].result;
      state.islands[island] = result.state;
      state.emigrantsNext[island] = result.emigrant;
      state.lives += result.lives;
      statistics.meanFitness += result.meanFitness / islands_;
      statistics.diversity += result.diversity / islands_;
      if (result.lives == 0) continue;
      if (result.nominates && (nominee == nullptr || result.best.merit > nominee->merit))
        nominee = &result.best;
      if (state.best && result.best.merit <= state.best->merit) continue;
      state.best = result.best;
      gained = true;
    }
    if (nominee != nullptr) {
      const uint64_t affordable = std::min(pace_.longestExamination, coordination_.maxLives - state.lives);
      const Champion champion =
          worker.examine(*nominee, Worker::Occasion::Nomination, state.rounds, affordable, stopFlag());
      state.lives += champion.lives;
      if (champion.solved) crown(state, champion);
    }
    if (gained) state.livesAtLastGain = state.lives;
    ++state.rounds;
    statistics.lives = state.lives;
    statistics.bestFitness = state.best ? state.best->fitness : 0;
    statistics.bestMerit = state.best ? state.best->merit : 0;
    return statistics;
  }

  static void crown(Checkpoint& state, const Champion& champion) {
    state.best = champion.contender;
    state.solved = champion.solved;
    state.passed = champion.passed;
    state.trials = champion.trials;
  }

  /// Spends the last of the budget in rounds that are cut to fit. A longer run would not have cut them, so
  /// they are no part of the checkpoint.
  void spendRemainder(Threads& threads, std::vector<std::unique_ptr<Worker>>& workers,
                      std::vector<RoundStatistics>& rounds) {
    const uint64_t reserve = std::min({uint64_t{400}, pace_.longestExamination, coordination_.maxLives / 4});
    while (!state_.solved && livesLeft() > reserve && !stopFlag()) {
      const uint64_t spare = livesLeft() - reserve;
      threads.forEach(islands_, [&](size_t island, size_t thread) {
        if (!workers[thread]) workers[thread] = search_.makeWorker();
        EpochJob job = jobFor(island, 0);
        job.limit = std::min(job.limit, spare / islands_ + (island < spare % islands_ ? 1 : 0));
        job.quota = std::min(job.quota, job.limit);
        rounds_[0][island].result = workers[thread]->runEpoch(job, stopFlag());
      });
      if (stopFlag()) return;
      if (!workers[0]) workers[0] = search_.makeWorker();
      Checkpoint next = state_;
      rounds.push_back(absorb(next, *workers[0]));
      state_ = std::move(next);
    }
  }

  Ending finish(Threads& threads) {
    Ending ending{state_};
    std::vector<std::unique_ptr<Worker>> workers(threads.count());
    spendRemainder(threads, workers, ending.cutRounds);
    if (state_.solved) {
      ending.champion = {*state_.best, true, state_.passed, state_.trials};
    } else {
      const uint64_t lives = coordination_.stop ? 0 : std::min(livesLeft(), pace_.longestExamination);
      ending.champion = search_.makeWorker()->examine(state_.best.value(), Worker::Occasion::EndOfRun,
                                                      state_.rounds, lives, coordination_.stop);
    }
    ending.lives = state_.lives + ending.champion.lives;
    return ending;
  }

  const Search& search_;
  const Pace pace_;
  const Coordination& coordination_;
  const uint32_t islands_;
  const std::atomic<bool> never_ = false;

  std::mutex mutex_;
  std::condition_variable progressed_;
  Checkpoint state_;
  std::array<Round, 2> rounds_;  ///< The round after `state_`, and the one after that.
  bool closing_ = false;
  bool over_ = false;
};

}  // namespace

Ending coordinate(const Search& search, Checkpoint start, const Coordination& coordination) {
  return Coordinator(search, std::move(start), coordination).run();
}

}  // namespace neurula::evolve
