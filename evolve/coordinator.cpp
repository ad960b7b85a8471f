#include "evolve/coordinator.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "evolve/champion_selector.hpp"

namespace neurula::evolve {
namespace {

/// From this length on, an island may start its next epoch while others finish theirs.
constexpr uint64_t kShortestOverlappingEpoch = 256;
/// An island hears from this many of those before it in a ring.
constexpr uint32_t kNeighbours = 3;

/// Tuning finds ever smaller gains without end, and those must not keep a run with no goal from stalling.
bool isWorthWaitingFor(double merit, double before, const Criteria& criteria) {
  // The error on a data set's validation rows moves by several hundredths with no real gain.
  const double leastShare = criteria.firstWorld().goal.isDataSet ? 0.1 : 0.03;
  return merit - before > leastShare * (std::fabs(before) + criteria.negligibleError());
}

/// Hands out the islands' epochs round by round, within the budget, and passes each finished round to a
/// `ChampionSelector`.
class Coordinator {
 public:
  Coordinator(const Search& search, Executor& executor, Checkpoint start, const CoordinatorOptions& options)
      : search_(search),
        executor_(executor),
        pace_(search.pace()),
        options_(options),
        islands_(options.islands),
        selector_(search, options.maxLives, options.stop, std::bind_front(&Coordinator::corrects, this)),
        state_(std::move(start)) {
    for (std::vector<Bytes>* byIsland : {&state_.islands, &state_.emigrantsDue, &state_.emigrantsNext})
      byIsland->resize(islands_);
    state_.lastChallengers.resize(islands_);
    for (Round& round : rounds_) round = Round(islands_);
  }

  Ending run() && {
    while (goesOn() && fitsWholeRounds(1)) liveRound();
    Ending ending{state_};
    spendRemainder(ending.checkpoint);
    executor_.abandon();
    ending.champion = finalChampion();
    ending.lives = state_.lives;
    ending.islands = std::move(state_.islands);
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

  bool goesOn() const {
    return !options_.stop && !(state_.isSolved() && search_.stopsWhenSolved()) &&
           !hasStalled(state_, search_.problem().criteria);
  }

  uint64_t quotaOf(uint32_t epoch) const {
    uint64_t quota = pace_.shortestEpoch;
    for (; epoch > 0 && quota < pace_.longestEpoch; --epoch) quota += quota / 12;
    return std::min(quota, pace_.longestEpoch);
  }

  uint64_t livesLeft() const { return selector_.livesLeft(state_); }

  /// Whether so many rounds fit in the budget, however they turn out, with lives to spare for the end.
  bool fitsWholeRounds(uint32_t count) const {
    const uint64_t round =
        islands_ * (quotaOf(state_.rounds + count - 1) + pace_.longestTrial) + selector_.mostLives();
    return count * round + selector_.mostLives() <= livesLeft();
  }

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
    executor_.submit(jobFor(island, ahead));
  }

  bool mayOverlap() const {
    return !rounds_[0].nominates && quotaOf(state_.rounds) >= kShortestOverlappingEpoch && fitsWholeRounds(2);
  }

  /// Brings `state_` one round further, unless the run is stopped first. Jobs that have been started stand.
  void liveRound() {
    for (uint32_t island = 0; island < islands_; ++island) startEpoch(island, 0);
    const bool overlaps = mayOverlap();
    for (uint32_t island = 0; overlaps && island < islands_; ++island)
      if (rounds_[0].epochs[island]) startEpoch(island, 1);

    while (rounds_[0].missing > 0) {
      std::optional<FinishedEpoch> epoch = executor_.collect(options_.stop);
      if (options_.stop) return;
      options_.onWait();
      if (!epoch) continue;
      const uint32_t island = epoch->job.island;
      const uint32_t ahead = epoch->job.epoch - state_.rounds;
      Round& round = rounds_[ahead];
      round.nominates |= epoch->result.nominates;
      round.epochs[island] = std::move(epoch);
      --round.missing;
      if (ahead == 0 && overlaps && !round.nominates) startEpoch(island, 1);
    }
    closeRound();
  }

  /// As `ChampionSelector::Corrector`.
  bool corrects(FinishedEpoch& epoch) {
    if (epoch.author.empty() || !executor_.corrects(epoch, options_.stop)) return false;
    executor_.abandon();  // The next round may have started from the false result.
    rounds_[1] = Round(islands_);
    return true;
  }

  /// Takes the finished round into the state, unless the run is stopped first.
  void closeRound() {
    FinishedRound round;
    for (std::optional<FinishedEpoch>& epoch : rounds_[0].epochs) round.epochs.push_back(std::move(*epoch));
    std::optional<Champion> successor;
    if (!selector_.examine(round, state_, successor)) return;

    state_.lives += round.lives();
    isCutShort_ |= selector_.wasCutShort();
    latest_ = {.round = state_.rounds++,
               .meanFitness = round.mean(&EpochResult::meanFitness),
               .diversity = round.mean(&EpochResult::diversity)};
    std::swap(state_.emigrantsDue, state_.emigrantsNext);
    for (uint32_t island = 0; island < islands_; ++island) {
      EpochResult& result = round.epochs[island].result;
      state_.islands[island] = std::move(result.state);
      state_.emigrantsNext[island] = std::move(result.emigrant);
    }
    rounds_[0] = std::exchange(rounds_[1], Round(islands_));
    report(std::move(successor));
  }

  /// Takes the new champion, if there is one, and tells of the state.
  void report(std::optional<Champion> successor) {
    const bool isNew = successor.has_value();
    std::optional<Champion> before;
    if (isNew) {
      before = std::exchange(state_.champion, std::move(successor));
      if (!before || isWorthWaitingFor(state_.champion->figures.merit, state_.meritAtLastGain,
                                       search_.problem().criteria)) {
        state_.livesAtLastGain = state_.lives;
        state_.meritAtLastGain = state_.champion->figures.merit;
      }
    }
    std::optional<RoundStatistics> statistics;
    if (state_.champion) {
      // Only a champion that solves the task can have less fitness than the one before it.
      const Figures& figures = state_.champion->figures;
      statistics = latest_;
      statistics->lives = state_.lives;
      statistics->bestFitness = std::max(figures.fitness, before ? before->figures.fitness : figures.fitness);
      statistics->bestMerit = std::max(figures.merit, before ? before->figures.merit : figures.merit);
    }
    options_.onRound({state_, statistics, isNew, !isCutShort_});
  }

  /// Spends the last of the budget. From the first round that has to be cut to fit, a longer run would have
  /// gone otherwise, so `checkpoint` follows only up to there.
  void spendRemainder(Checkpoint& checkpoint) {
    while (goesOn() && livesLeft() > selector_.reserve(state_)) {
      const uint64_t spare = livesLeft() - selector_.reserve(state_);
      for (uint32_t island = 0; island < islands_; ++island) {
        EpochJob job = jobFor(island, 0);
        const uint64_t share = spare / islands_ + (island < spare % islands_ ? 1 : 0);
        isCutShort_ |= share < job.limit;
        job.limit = std::min(job.limit, share);
        job.quota = std::min(job.quota, job.limit);
        rounds_[0].started[island] = true;
        executor_.submit(std::move(job));
      }
      liveRound();
      if (!isCutShort_) checkpoint = state_;
    }
  }

  std::optional<Champion> finalChampion() {
    if (state_.isSolved()) return state_.champion;
    if (!state_.leader) return options_.stop ? selector_.standIn(jobFor(0, 0)) : std::nullopt;
    isCutShort_ = true;
    latest_.round = state_.rounds;
    if (std::optional<Champion> successor = selector_.lastChallenge(state_)) report(std::move(successor));
    Champion champion = selector_.conclude(state_);
    if (!state_.champion && champion.figures.lives > 0) report(champion);
    return champion;
  }

  const Search& search_;
  Executor& executor_;
  const Pace pace_;
  const CoordinatorOptions& options_;
  const uint32_t islands_;
  ChampionSelector selector_;
  Checkpoint state_;
  RoundStatistics latest_;  ///< Its round, mean and diversity are those of the latest round.

  bool isCutShort_ = false;      ///< Whether the budget has made a round go otherwise than in a longer run.
  std::array<Round, 2> rounds_;  ///< The round after `state_`, and the one after that.
};

}  // namespace

bool hasStalled(const Checkpoint& state, const Criteria& criteria) {
  // Errors on data have no luck in them, so a run there knows sooner that it is getting nowhere.
  const uint64_t patience = criteria.firstWorld().goal.isDataSet
                                ? std::max<uint64_t>(15'000, state.livesAtLastGain)
                                : std::max<uint64_t>(20'000, 2 * state.livesAtLastGain);
  return !criteria.hasGoal() && state.lives - state.livesAtLastGain > patience;
}

Ending coordinate(const Search& search, Executor& executor, Checkpoint start,
                  const CoordinatorOptions& options) {
  return Coordinator(search, executor, std::move(start), options).run();
}

}  // namespace neurula::evolve
