#include "evolve/coordinator.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

namespace neurula::evolve {
namespace {

using Clock = std::chrono::steady_clock;

/// From this length on, an island may start its next epoch while others finish theirs.
constexpr uint64_t kShortestOverlappingEpoch = 256;
/// An island hears from this many of those before it in a ring.
constexpr uint32_t kNeighbours = 3;

class Coordinator {
 public:
  Coordinator(const Search& search, Crew& crew, Checkpoint start, const Coordination& coordination)
      : examiner_(search.makeWorker()),
        crew_(crew),
        pace_(search.pace()),
        coordination_(coordination),
        islands_(coordination.islands),
        state_(std::move(start)) {
    for (std::vector<Bytes>* byIsland : {&state_.islands, &state_.emigrantsDue, &state_.emigrantsNext})
      byIsland->resize(islands_);
    for (Round& round : rounds_) round = Round(islands_);
  }

  Ending run() && {
    while (!state_.solved && fitsWholeRounds(1)) {
      const std::optional<RoundStatistics> statistics = liveRound();
      if (!statistics) break;
      if ((Clock::now() >= nextSettling_ || !fitsWholeRounds(1)) && !settleDoubt()) continue;
      coordination_.onRound(state_, *statistics, !doubt_);
    }
    settleDoubt();
    Ending ending{state_};
    spendRemainder(ending.checkpoint);
    crew_.abandon();
    ending.champion = finalChampion();
    ending.lives = state_.lives + ending.champion.lives;
    return ending;
  }

 private:
  struct Round {
    explicit Round(uint32_t islands = 0) : started(islands), epochs(islands), missing(islands) {}

    std::vector<bool> started;
    std::vector<std::optional<FinishedEpoch>> epochs;  ///< By island.
    uint32_t missing;
    bool nominates = false;
  };

  /// The run's best rests on another machine's word. Most records are soon broken, so they are not all
  /// checked.
  struct Doubt {
    Checkpoint before;  ///< The last that was in no doubt.
    FinishedEpoch record;
  };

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
    job.state = ahead == 0 ? state_.islands[island] : rounds_[0].epochs[island]->result.state;
    const std::vector<Bytes>& emigrants = ahead == 0 ? state_.emigrantsDue : state_.emigrantsNext;
    for (uint32_t distance = 1; distance <= std::min(kNeighbours, islands_ - 1); ++distance)
      if (const Bytes& migrant = emigrants[(island + islands_ - distance) % islands_]; !migrant.empty())
        job.migrants.push_back(migrant);
    return job;
  }

  void startEpoch(uint32_t island, uint32_t ahead) {
    if (rounds_[ahead].started[island]) return;
    rounds_[ahead].started[island] = true;
    crew_.submit(jobFor(island, ahead));
  }

  bool mayOverlap() const {
    return !rounds_[0].nominates && quotaOf(state_.rounds) >= kShortestOverlappingEpoch && fitsWholeRounds(2);
  }

  /// Brings `state_` one round further, unless the run is stopped first. Jobs that have been started stand.
  std::optional<RoundStatistics> liveRound() {
    if (stopFlag()) return std::nullopt;
    for (uint32_t island = 0; island < islands_; ++island) startEpoch(island, 0);
    const bool overlaps = mayOverlap();
    for (uint32_t island = 0; overlaps && island < islands_; ++island)
      if (rounds_[0].epochs[island]) startEpoch(island, 1);

    while (rounds_[0].missing > 0) {
      std::optional<FinishedEpoch> epoch = crew_.collect(stopFlag());
      if (stopFlag()) return std::nullopt;
      coordination_.onWait();
      if (!epoch) continue;
      const uint32_t island = epoch->job.island;
      const uint32_t ahead = epoch->job.epoch - state_.rounds;
      Round& round = rounds_[ahead];
      round.nominates |= epoch->result.nominates;
      round.epochs[island] = std::move(epoch);
      --round.missing;
      if (ahead == 0 && overlaps && !round.nominates) startEpoch(island, 1);
    }
    return closeRound();
  }

  /// The epoch of the finished round whose best has the most merit, among those that pass the test.
  FinishedEpoch* leader(const auto& test) {
    FinishedEpoch* best = nullptr;
    for (std::optional<FinishedEpoch>& epoch : rounds_[0].epochs) {
      const EpochResult& result = epoch->result;
      if (result.lives > 0 && test(result) &&
          (best == nullptr || result.best.merit > best->result.best.merit))
        best = &*epoch;
    }
    return best;
  }

  FinishedEpoch* nominee() { return leader(std::mem_fn(&EpochResult::nominates)); }
  FinishedEpoch* record() {
    return leader(
        [&](const EpochResult& result) { return !state_.best || result.best.merit > state_.best->merit; });
  }

  /// Returns false where the record was false, and the run has gone back to before it.
  bool settleDoubt() {
    constexpr int kWorkForEachSettling = 50;
    constexpr std::chrono::seconds kLongestDoubt(30);
    if (!doubt_) return true;
    Doubt doubt = *std::exchange(doubt_, std::nullopt);
    const Clock::time_point began = Clock::now();
    if (!doubt.record.author.empty() && crew_.corrects(doubt.record, never_)) {
      crew_.abandon();
      state_ = std::move(doubt.before);
      rounds_.fill(Round(islands_));
      return false;
    }
    const Clock::time_point now = Clock::now();
    nextSettling_ = now + std::min<Clock::duration>(kLongestDoubt, kWorkForEachSettling * (now - began));
    return true;
  }

  std::optional<RoundStatistics> closeRound() {
    while (nominee() != nullptr && !nominee()->author.empty() && crew_.corrects(*nominee(), stopFlag())) {
      crew_.abandon();  // The next round may have started from the false result.
      rounds_[1] = Round(islands_);
    }
    uint64_t lives = state_.lives;
    for (const std::optional<FinishedEpoch>& epoch : rounds_[0].epochs) lives += epoch->result.lives;
    Champion champion;
    if (const FinishedEpoch* nominated = nominee()) {
      const uint64_t affordable = std::min(pace_.longestExamination, coordination_.maxLives - lives);
      hasCut_ |= affordable < pace_.longestExamination;
      champion = examiner_->examine(nominated->result.best, Worker::Occasion::Nomination, state_.rounds,
                                    affordable, stopFlag());
    }
    if (stopFlag()) return std::nullopt;

    const FinishedEpoch* best = record();
    if (best != nullptr && !doubt_ && !best->author.empty()) doubt_ = {state_};
    state_.lives = lives + champion.lives;
    if (best != nullptr) {
      if (doubt_) doubt_->record = *best;
      state_.best = best->result.best;
      state_.livesAtLastGain = state_.lives;
    }
    if (champion.solved) crown(champion);
    return advance();
  }

  /// Takes the finished round's islands into the state.
  RoundStatistics advance() {
    RoundStatistics statistics{state_.rounds++, state_.lives};
    std::swap(state_.emigrantsDue, state_.emigrantsNext);
    for (uint32_t island = 0; island < islands_; ++island) {
      EpochResult& result = rounds_[0].epochs[island]->result;
      state_.islands[island] = std::move(result.state);
      state_.emigrantsNext[island] = std::move(result.emigrant);
      statistics.meanFitness += result.meanFitness / islands_;
      statistics.diversity += result.diversity / islands_;
    }
    statistics.bestFitness = state_.best ? state_.best->fitness : 0;
    statistics.bestMerit = state_.best ? state_.best->merit : 0;
    rounds_[0] = std::exchange(rounds_[1], Round(islands_));
    return statistics;
  }

  void crown(const Champion& champion) {
    state_.best = champion.contender;
    state_.solved = true;
    doubt_.reset();
    state_.passed = champion.passed;
    state_.trials = champion.trials;
  }

  /// Spends the last of the budget. From the first round that has to be cut to fit, a longer run would have
  /// gone otherwise, so `checkpoint` follows only up to there.
  void spendRemainder(Checkpoint& checkpoint) {
    const uint64_t reserve = std::min({uint64_t{400}, pace_.longestExamination, coordination_.maxLives / 4});
    while (!state_.solved && livesLeft() > reserve && !stopFlag()) {
      const uint64_t spare = livesLeft() - reserve;
      for (uint32_t island = 0; island < islands_; ++island) {
        EpochJob job = jobFor(island, 0);
        const uint64_t share = spare / islands_ + (island < spare % islands_ ? 1 : 0);
        hasCut_ |= share < job.limit;
        job.limit = std::min(job.limit, share);
        job.quota = std::min(job.quota, job.limit);
        rounds_[0].started[island] = true;
        crew_.submit(std::move(job));
      }
      const std::optional<RoundStatistics> statistics = liveRound();
      if (!statistics || !settleDoubt()) continue;
      if (!hasCut_) checkpoint = state_;
      coordination_.onRound(state_, *statistics, !hasCut_);
    }
  }

  Champion finalChampion() {
    if (state_.solved) return {state_.best.value(), true, state_.passed, state_.trials};
    const uint64_t lives = coordination_.stop ? 0 : std::min(livesLeft(), pace_.longestExamination);
    return examiner_->examine(state_.best.value(), Worker::Occasion::EndOfRun, state_.rounds, lives,
                              coordination_.stop);
  }

  const std::unique_ptr<Worker> examiner_;
  Crew& crew_;
  const Pace pace_;
  const Coordination& coordination_;
  const uint32_t islands_;
  const std::atomic<bool> never_ = false;

  Checkpoint state_;
  std::optional<Doubt> doubt_;
  Clock::time_point nextSettling_;
  bool hasCut_ = false;
  std::array<Round, 2> rounds_;  ///< The round after `state_`, and the one after that.
};

}  // namespace

Ending coordinate(const Search& search, Crew& crew, Checkpoint start, const Coordination& coordination) {
  return Coordinator(search, crew, std::move(start), coordination).run();
}

}  // namespace neurula::evolve
