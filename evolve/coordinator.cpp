#include "evolve/coordinator.hpp"

#include <xxhash.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <utility>

#include "evolve/examination.hpp"

namespace neurula::evolve {
namespace {

using Clock = std::chrono::steady_clock;

/// From this length on, an island may start its next epoch while others finish theirs.
constexpr uint64_t kShortestOverlappingEpoch = 256;
/// An island hears from this many of those before it in a ring.
constexpr uint32_t kNeighbours = 3;

uint64_t hashOf(const Contender& contender) {
  return XXH3_64bits(contender.genotype.data(), contender.genotype.size());
}

class Coordinator {
 public:
  Coordinator(const Search& search, Executor& executor, Checkpoint start, const CoordinatorOptions& options)
      : search_(search),
        criteria_(search.problem().criteria),
        worker_(search.makeWorker()),
        executor_(executor),
        pace_(search.pace()),
        options_(options),
        islands_(options.islands),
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

  /// What the examinations of a finished round came to.
  struct Findings {
    std::optional<Champion> champion;
    const FinishedEpoch* challenger = nullptr;
    uint64_t lives = 0, livesOfChallenge = 0;
    bool wasCutShort = false;
  };

  /// Tells apart the streams of fresh seeds that one round uses.
  enum Occasion : uint8_t { kNomination, kEndOfRun, kChallenge, kLastChallenge };

  bool goesOn() const {
    return !options_.stop && !(state_.isSolved() && search_.stopsWhenSolved()) &&
           !hasStalled(state_, criteria_);
  }

  uint64_t quotaOf(uint32_t epoch) const {
    uint64_t quota = pace_.shortestEpoch;
    for (; epoch > 0 && quota < pace_.longestEpoch; --epoch) quota += quota / 12;
    return std::min(quota, pace_.longestEpoch);
  }

  uint64_t livesLeft() const { return options_.maxLives - std::min(options_.maxLives, state_.lives); }

  /// Whether so many rounds fit in the budget, however they turn out, with lives to spare for the end.
  bool fitsWholeRounds(uint32_t count) const {
    const uint64_t round =
        islands_ * (quotaOf(state_.rounds + count - 1) + pace_.longestTrial) + longestExamination_;
    return count * round + longestExamination_ <= livesLeft();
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

  /// The epoch of the finished round with the best contender, among those that pass the test.
  FinishedEpoch* leader(const auto& test) {
    const auto rank = [](const FinishedEpoch& epoch) {
      return std::pair(epoch.result.best.fitness, epoch.result.best.merit);
    };
    FinishedEpoch* best = nullptr;
    for (std::optional<FinishedEpoch>& epoch : rounds_[0].epochs)
      if (!epoch->result.best.genotype.empty() && test(*epoch) &&
          (best == nullptr || rank(*epoch) > rank(*best)))
        best = &*epoch;
    return best;
  }

  /// Whether a contender claims to be better than the champion. At a fitness of 1, only its merit can be.
  bool mayBeBetter(const Contender& contender) const {
    return !state_.champion || contender.fitness > state_.champion->figures.fitness ||
           (contender.fitness >= 1 && contender.merit > state_.champion->contender.merit);
  }

  bool isNewChallenger(const FinishedEpoch& epoch) const {
    return mayBeBetter(epoch.result.best) &&
           hashOf(epoch.result.best) != state_.lastChallengers[epoch.job.island];
  }

  uint64_t livesInRound() const {
    uint64_t lives = 0;
    for (const std::optional<FinishedEpoch>& epoch : rounds_[0].epochs) lives += epoch->result.lives;
    return lives;
  }

  double meanOfRound(double EpochResult::* figure) const {
    double mean = 0;
    for (const std::optional<FinishedEpoch>& epoch : rounds_[0].epochs)
      mean += epoch->result.*figure / islands_;
    return mean;
  }

  /// A challenge waits for its allowance, unless the champion has fallen behind the populations themselves.
  bool mayChallenge() const {
    constexpr int64_t kLargestDebt = 1000;
    const bool isBehind =
        !state_.champion || meanOfRound(&EpochResult::meanFitness) > state_.champion->figures.fitness;
    return state_.challengeAllowance >= (isBehind ? -kLargestDebt : 0);
  }

  /// The lives that are kept from the rounds, for the end of the run.
  uint64_t reserve() const {
    return std::min({Examination::livesToConclude(criteria_, state_.champion), longestExamination_,
                     options_.maxLives / 4});
  }

  Examination examination(Occasion occasion, uint64_t budget) {
    const Random random(search_.problem().seed, Random::Purpose::Examination, occasion, state_.rounds);
    return {criteria_, *worker_, random, std::min(budget, longestExamination_), options_.stop};
  }

  /// Lives again here an epoch that a remote worker gave, and returns whether its result had been false.
  bool corrects(FinishedEpoch& epoch) {
    if (epoch.author.empty() || !executor_.corrects(epoch, options_.stop)) return false;
    executor_.abandon();  // The next round may have started from the false result.
    rounds_[1] = Round(islands_);
    return true;
  }

  /// A challenger that fails has usually just been lucky, so looking for a lie takes only a share of the
  /// time.
  bool exposesLie(FinishedEpoch& epoch) {
    constexpr int kWorkForEachCheck = 50;
    const Clock::time_point began = Clock::now();
    if (began < nextCheck_) return false;
    const bool wasFalse = corrects(epoch);
    if (!wasFalse) nextCheck_ = Clock::now() + kWorkForEachCheck * (Clock::now() - began);
    return wasFalse;
  }

  /// Examines the finished round's nominee, and then its best new challenger. It changes nothing in `state_`,
  /// and gives nothing where a result was corrected, so that the round has to be examined again.
  std::optional<Findings> examineRound() {
    const uint64_t left = livesLeft() - livesInRound();
    const uint64_t budget = std::min(left, longestExamination_);
    Findings findings;
    if (FinishedEpoch* nominee = leader([](const FinishedEpoch& epoch) { return epoch.result.nominates; })) {
      if (corrects(*nominee)) return std::nullopt;
      Examination check = examination(kNomination, budget);
      findings = {.champion = check.confirm(nominee->result.best),
                  .lives = check.livesSpent(),
                  .wasCutShort = check.wasCutShort() && left < longestExamination_};
    }

    FinishedEpoch* challenger = leader(std::bind_front(&Coordinator::isNewChallenger, this));
    if (findings.champion || challenger == nullptr || !mayChallenge()) return findings;
    const uint64_t spare = left - std::min(left, reserve());
    Examination contest =
        examination(kChallenge, std::min(budget, spare) - std::min({budget, spare, findings.lives}));
    findings.champion = contest.challenge(challenger->result.best, state_.champion);
    findings.challenger = challenger;
    findings.livesOfChallenge = contest.livesSpent();
    findings.lives += contest.livesSpent();
    findings.wasCutShort |= contest.wasCutShort() && spare < longestExamination_;
    if (!findings.champion && !options_.stop && exposesLie(*challenger)) return std::nullopt;
    return findings;
  }

  /// Takes the finished round into the state, unless the run is stopped first.
  void closeRound() {
    std::optional<Findings> findings;
    while (!findings && !options_.stop) findings = examineRound();
    if (options_.stop) return;

    // Challenges run on this thread alone, so they get about what one island does.
    constexpr uint64_t kLivesForEachOfChallenge = 8;
    const auto earned =
        static_cast<int64_t>(std::min(livesInRound() / kLivesForEachOfChallenge, quotaOf(state_.rounds)));
    state_.challengeAllowance = std::min<int64_t>(0, state_.challengeAllowance) + earned -
                                static_cast<int64_t>(findings->livesOfChallenge);
    state_.lives += livesInRound() + findings->lives;
    isCutShort_ |= findings->wasCutShort;
    if (const FinishedEpoch* challenger = findings->challenger)
      state_.lastChallengers[challenger->job.island] = hashOf(challenger->result.best);
    if (const FinishedEpoch* best = leader([](const FinishedEpoch& /*epoch*/) { return true; }))
      state_.leader = best->result.best;

    latest_ = {.round = state_.rounds++,
               .meanFitness = meanOfRound(&EpochResult::meanFitness),
               .diversity = meanOfRound(&EpochResult::diversity)};
    std::swap(state_.emigrantsDue, state_.emigrantsNext);
    for (uint32_t island = 0; island < islands_; ++island) {
      EpochResult& result = rounds_[0].epochs[island]->result;
      state_.islands[island] = std::move(result.state);
      state_.emigrantsNext[island] = std::move(result.emigrant);
    }
    rounds_[0] = std::exchange(rounds_[1], Round(islands_));
    report(std::move(findings->champion));
  }

  /// Takes the new champion, if there is one, and tells of the state.
  void report(std::optional<Champion> successor) {
    const bool isNew = successor.has_value();
    std::optional<Champion> before;
    if (isNew) {
      before = std::exchange(state_.champion, std::move(successor));
      state_.livesAtLastGain = state_.lives;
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
    while (goesOn() && livesLeft() > reserve()) {
      const uint64_t spare = livesLeft() - reserve();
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

  /// For a run that is stopped in its first round: the best of one island's first epoch, if that takes only a
  /// moment here. It leaves no trace in the state.
  std::optional<Champion> standIn() {
    constexpr std::chrono::milliseconds kMoment(300);
    std::atomic<bool> isLate = false;
    std::future<EpochResult> epoch =
        std::async(std::launch::async, [&] { return worker_->runEpoch(jobFor(0, 0), isLate); });
    isLate = epoch.wait_for(kMoment) != std::future_status::ready;
    const Contender best = epoch.get().best;
    return isLate || best.genotype.empty() ? std::nullopt : std::optional(Champion{best});
  }

  /// Gives the leader its last chance, and then strips and measures whichever is champion.
  std::optional<Champion> finalChampion() {
    if (state_.isSolved()) return state_.champion;
    if (!state_.leader) return options_.stop ? standIn() : std::nullopt;
    isCutShort_ = true;
    latest_.round = state_.rounds;
    const bool isUntried = std::ranges::count(state_.lastChallengers, hashOf(*state_.leader)) == 0;
    if (state_.champion && isUntried && mayBeBetter(*state_.leader)) {
      Examination contest = examination(kLastChallenge, livesLeft() / 2);
      std::optional<Champion> successor = contest.challenge(*state_.leader, state_.champion);
      state_.lives += contest.livesSpent();
      if (successor) report(std::move(successor));
    }

    Examination last = examination(kEndOfRun, livesLeft());
    const Champion champion = last.conclude(state_.champion.value_or(Champion{*state_.leader}));
    state_.lives += last.livesSpent();
    if (!state_.champion && champion.figures.lives > 0) report(champion);
    return champion;
  }

  const Search& search_;
  const Criteria& criteria_;
  const std::unique_ptr<Worker> worker_;
  Executor& executor_;
  const Pace pace_;
  const CoordinatorOptions& options_;
  const uint32_t islands_;
  const uint64_t longestExamination_ = Examination::mostLives(criteria_);
  Checkpoint state_;
  RoundStatistics latest_;  ///< Its round, mean and diversity are those of the latest round.
  Clock::time_point nextCheck_;
  bool isCutShort_ = false;      ///< Whether the budget has made a round go otherwise than in a longer run.
  std::array<Round, 2> rounds_;  ///< The round after `state_`, and the one after that.
};

}  // namespace

bool hasStalled(const Checkpoint& state, const Criteria& criteria) {
  constexpr uint64_t kLeastPatience = 20'000;
  return !criteria.hasGoal() &&
         state.lives - state.livesAtLastGain > std::max(kLeastPatience, 2 * state.livesAtLastGain);
}

Ending coordinate(const Search& search, Executor& executor, Checkpoint start,
                  const CoordinatorOptions& options) {
  return Coordinator(search, executor, std::move(start), options).run();
}

}  // namespace neurula::evolve
