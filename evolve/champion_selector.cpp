#include "evolve/champion_selector.hpp"

#include <xxhash.h>

#include <algorithm>
#include <future>

namespace neurula::evolve {
namespace {

using Clock = std::chrono::steady_clock;

uint64_t hashOf(const Contender& contender) {
  return XXH3_64bits(contender.genotype.data(), contender.genotype.size());
}

/// Whether a contender claims to be better than the champion. At a fitness of 1, only its merit can be.
bool mayBeBetter(const Contender& contender, const std::optional<Champion>& champion,
                 const Criteria& criteria) {
  return !champion || criteria.ranksByMerit() || contender.fitness > champion->figures.fitness ||
         (contender.fitness >= 1 && contender.merit > champion->contender.merit);
}

/// A challenge waits for its allowance, unless the champion has fallen behind the populations themselves.
bool mayChallenge(const FinishedRound& round, const Checkpoint& state) {
  constexpr int64_t kLargestDebt = 1000;
  const bool isBehind =
      !state.champion || round.mean(&EpochResult::meanFitness) > state.champion->figures.fitness;
  return state.challengeAllowance >= (isBehind ? -kLargestDebt : 0);
}

/// What a round adds to the allowance. Challenges run on one thread, so they get no more than one island
/// does.
int64_t allowanceFrom(const FinishedRound& round) {
  constexpr size_t kLivesForEachOfChallenge = 8;
  return static_cast<int64_t>(round.lives() / std::max(kLivesForEachOfChallenge, round.epochs.size()));
}

}  // namespace

uint64_t FinishedRound::lives() const {
  uint64_t lives = 0;
  for (const FinishedEpoch& epoch : epochs) lives += epoch.result.lives;
  return lives;
}

double FinishedRound::mean(double EpochResult::* figure) const {
  Sample sample;
  for (const FinishedEpoch& epoch : epochs)
    if (!epoch.result.best.genotype.empty()) sample.add(epoch.result.*figure);
  return sample.mean();
}

FinishedEpoch* FinishedRound::leader(const Criteria& criteria,
                                     const std::function<bool(const FinishedEpoch&)>& test) {
  const auto rank = [&](const FinishedEpoch& epoch) {
    return std::pair(criteria.ranksByMerit() ? 0 : epoch.result.best.fitness, epoch.result.best.merit);
  };
  FinishedEpoch* best = nullptr;
  for (FinishedEpoch& epoch : epochs)
    if (!epoch.result.best.genotype.empty() && test(epoch) && (best == nullptr || rank(epoch) > rank(*best)))
      best = &epoch;
  return best;
}

ChampionSelector::ChampionSelector(const Search& search, uint64_t maxLives, const std::atomic<bool>& stop,
                                   Corrector corrects)
    : criteria_(search.problem().criteria),
      seed_(search.problem().seed),
      worker_(search.makeWorker()),
      maxLives_(maxLives),
      stop_(stop),
      corrects_(std::move(corrects)) {}

uint64_t ChampionSelector::reserve(const Checkpoint& state) const {
  if (state.isSolved()) return 0;  // Its champion needs no last examination.
  return std::min({Examination::livesToConclude(criteria_, state.champion), mostLives(), maxLives_ / 4});
}

Examination ChampionSelector::examination(Occasion occasion, const Checkpoint& state, uint64_t budget) {
  const Random random(seed_, Random::Purpose::Examination, occasion, state.rounds);
  return {criteria_, *worker_, random, std::min(budget, mostLives()), stop_};
}

bool ChampionSelector::examine(FinishedRound& round, Checkpoint& state, std::optional<Champion>& successor) {
  std::optional<Findings> findings;
  while (!findings && !stop_) findings = tryToExamine(round, state);
  if (stop_) return false;

  wasCutShort_ |= findings->wasCutShort;
  state.lives += findings->livesOfNominee + findings->livesOfChallenge;
  state.challengeAllowance = std::min<int64_t>(0, state.challengeAllowance) + allowanceFrom(round) -
                             static_cast<int64_t>(findings->livesOfChallenge);
  if (const FinishedEpoch* challenger = findings->challenger)
    state.lastChallengers[challenger->job.island] = hashOf(challenger->result.best);
  if (const FinishedEpoch* best =
          round.leader(criteria_, [](const FinishedEpoch& /*epoch*/) { return true; }))
    state.leader = best->result.best;
  successor = std::move(findings->champion);
  return true;
}

std::optional<ChampionSelector::Findings> ChampionSelector::tryToExamine(FinishedRound& round,
                                                                         const Checkpoint& state) {
  const uint64_t left = livesLeft(state) - round.lives();
  Findings findings;
  if (state.isSolved()) return findings;  // A search that goes on keeps the champion that solved its task.
  if (FinishedEpoch* nominee =
          round.leader(criteria_, [](const FinishedEpoch& epoch) { return epoch.result.nominates; })) {
    if (corrects_(*nominee)) return std::nullopt;
    const uint64_t budget = left - std::min(left, state.champion ? 0 : kFewestForFigures);
    Examination check = examination(kNomination, state, budget);
    findings.champion = check.confirm(nominee->result.best, state.lives);
    findings.livesOfNominee = check.livesSpent();
    findings.wasCutShort = check.wasCutShort() && budget < mostLives();
  }

  FinishedEpoch* challenger = round.leader(criteria_, [&](const FinishedEpoch& epoch) {
    return mayBeBetter(epoch.result.best, state.champion, criteria_) &&
           hashOf(epoch.result.best) != state.lastChallengers[epoch.job.island];
  });
  if (findings.champion || challenger == nullptr || !mayChallenge(round, state)) return findings;
  const uint64_t spare = std::min(mostLives(), left - std::min(left, reserve(state)));
  Examination contest = examination(kChallenge, state, spare - std::min(spare, findings.livesOfNominee));
  findings.champion = contest.challenge(challenger->result.best, state.champion);
  findings.challenger = challenger;
  findings.livesOfChallenge = contest.livesSpent();
  findings.wasCutShort |= contest.wasCutShort() && spare < mostLives();
  if (!findings.champion && !stop_ && exposesLie(*challenger)) return std::nullopt;
  return findings;
}

// A challenger that fails has usually just been lucky, so looking for a lie takes only a share of the time.
bool ChampionSelector::exposesLie(FinishedEpoch& epoch) {
  constexpr int kWorkForEachCheck = 50;
  const Clock::time_point began = Clock::now();
  if (began < nextCheck_) return false;
  const bool wasFalse = corrects_(epoch);
  if (!wasFalse) nextCheck_ = Clock::now() + kWorkForEachCheck * (Clock::now() - began);
  return wasFalse;
}

std::optional<Champion> ChampionSelector::lastChallenge(Checkpoint& state) {
  const Contender& leader = state.leader.value();
  if (!state.champion || !mayBeBetter(leader, state.champion, criteria_) ||
      std::ranges::count(state.lastChallengers, hashOf(leader)) > 0)
    return std::nullopt;
  Examination contest = examination(kLastChallenge, state, livesLeft(state) / 2);
  std::optional<Champion> successor = contest.challenge(leader, state.champion);
  state.lives += contest.livesSpent();
  return successor;
}

Champion ChampionSelector::conclude(Checkpoint& state) {
  Examination last = examination(kEndOfRun, state, livesLeft(state));
  Champion champion = last.conclude(state.champion.value_or(Champion{state.leader.value()}));
  state.lives += last.livesSpent();
  return champion;
}

std::optional<Champion> ChampionSelector::standIn(const EpochJob& job) {
  constexpr std::chrono::milliseconds kMoment(300);
  std::atomic<bool> isLate = false;
  std::future<EpochResult> epoch =
      std::async(std::launch::async, [&] { return worker_->runEpoch(job, isLate); });
  isLate = epoch.wait_for(kMoment) != std::future_status::ready;
  const Contender best = epoch.get().best;
  return isLate || best.genotype.empty() ? std::nullopt : std::optional(Champion{best});
}

}  // namespace neurula::evolve
