#include "evolve/examination.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace neurula::evolve {
namespace {

constexpr uint64_t kMostForFigures = 640;  ///< Episodes, or lives that have none.
/// A mean return that is still in doubt after so many episodes is taken as it stands.
constexpr uint64_t kMostForVerdict = 1000;
constexpr int kMostStrippings = 5;
constexpr uint64_t kLivesAtLargeSizes = 40;

/// How many lives bring the standard error of a fitness down to 0.015, and to a tenth of its size.
uint64_t livesForFigures(const Criteria& criteria, double deviation, double fitness) {
  if (deviation == 0) return criteria.livesFor(kFewestForFigures);
  const uint64_t most = std::max(kFewestForFigures, kMostForFigures / criteria.firstWorld().episodesInLife());
  const double ratio = deviation / std::min(0.015, std::fabs(fitness) / 10);
  return criteria.livesFor(
      static_cast<uint64_t>(std::clamp<double>(ratio * ratio, kFewestForFigures, static_cast<double>(most))));
}

/// What a stripped genome may lose in one life. Only a life that meets the goal has anything to spare.
double slackOf(const LifeScore& life) { return life.passes ? 0.002 * std::fabs(life.merit) : 0; }

/// How many lives a verdict takes at least. A rare, large loss can undo a mean return, and lives that do not
/// meet it show no deviation. So that takes more, and more again as a run puts more nominees forward.
uint64_t livesForVerdict(const Criteria& criteria, uint64_t livesOfRun) {
  constexpr uint64_t kFewestEpisodes = 300;
  for (const Criteria::Scenario& scenario : criteria.scenarios())
    for (const Expectation& expectation : scenario.expectations)
      if (expectation.meanReturn)
        return std::max(criteria.seeds(), std::clamp(livesOfRun / 4, kFewestEpisodes, kMostForVerdict) /
                                              criteria.firstWorld().episodesInLife());
  return criteria.seeds();
}

/// A champion whose mean return only just reaches the goal fails half of all tests of 100 episodes. So a
/// young run asks for this much `Measurement::roomOfReturns`. An old one asks for none, since the goal may be
/// near the best that there is.
double roomWanted(uint64_t livesOfRun) {
  constexpr double kMostRoom = 2.5, kLivesUntilNone = 40'000, kLivesForEachError = 10'000;
  return std::clamp((kLivesUntilNone - static_cast<double>(livesOfRun)) / kLivesForEachError, 0.0, kMostRoom);
}

}  // namespace

uint64_t Examination::livesToConclude(const Criteria& criteria, const std::optional<Champion>& champion) {
  constexpr uint64_t kToStrip = 300;
  const uint64_t forFigures = champion ? champion->figures.lives : 0;
  return kToStrip +
         std::max(livesForVerdict(criteria, 0), forFigures > criteria.seeds() ? 3 * forFigures : 0);
}

bool Examination::live(const Bytes& genotype, std::span<const uint64_t> seeds, Measurement& measurement,
                       uint32_t neuronCap) {
  wasCutShort_ |= spent_ + seeds.size() > budget_;
  if (spent_ + seeds.size() > budget_ || stop_) return false;

  std::vector<std::vector<LifeRequest>> batches;
  for (const Criteria::Scenario& scenario : criteria_.measuredScenarios()) {
    std::vector<LifeRequest>& batch = batches.emplace_back();
    for (const uint64_t seed : seeds)
      batch.push_back({.seed = seed, .neuronCap = neuronCap, .query = &scenario.query});
    worker_.live(genotype, batches.size() - 1, batch, stop_);
  }
  if (stop_) return false;
  spent_ += seeds.size();
  for (size_t index = 0; index < seeds.size(); ++index) {
    std::vector<const LifeRequest*> scenarios;
    for (const std::vector<LifeRequest>& batch : batches) scenarios.push_back(&batch[index]);
    measurement.add(scenarios);
  }
  return true;
}

void Examination::liveUntil(const Bytes& genotype, Measurement& measurement,
                            const std::function<bool()>& isEnough) {
  while (!isEnough() && live(genotype, std::array{random_.freshSeed()}, measurement)) continue;
}

Measurement Examination::measure(const Contender& contender, uint64_t fewest) {
  Measurement measurement(criteria_);
  liveUntil(contender.genotype, measurement, [&] {
    const Sample& fitness = measurement.fitness();
    return measurement.lives() >=
           criteria_.livesFor(std::max(
               fewest,
               livesForFigures(criteria_, std::max(contender.noise, fitness.deviation()), fitness.mean())));
  });
  return measurement;
}

// Once fitness is all that the task asks, only merit can tell which is better.
bool Examination::provesBetter(const Contender& contender, const Figures& holder) {
  const uint64_t fewest = criteria_.livesFor(4);
  const bool byMerit = holder.fitness >= 1 || criteria_.ranksByMerit();
  Measurement trial(criteria_);
  const Sample& sample = byMerit ? trial.merit() : trial.fitness();
  const auto deviation = [&] { return std::max(sample.deviation(), byMerit ? 0 : contender.noise); };
  const auto lead = [&] { return sample.mean() - (byMerit ? holder.merit : holder.fitness); };
  const auto error = [&] { return deviation() / std::sqrt(trial.lives()); };
  liveUntil(contender.genotype, trial, [&] {
    return trial.lives() >= fewest &&
           (lead() > 2 * error() || lead() <= -error() ||
            trial.lives() >= livesForFigures(criteria_, deviation(), sample.mean()));
  });
  return trial.lives() >= fewest && lead() > error();
}

std::optional<Champion> Examination::challenge(const Contender& contender,
                                               const std::optional<Champion>& holder) {
  if (holder && !provesBetter(contender, holder->figures)) return std::nullopt;
  const Figures figures = measure(contender, kFewestForFigures).figures();
  if (figures.lives < criteria_.livesFor(kFewestForFigures)) return std::nullopt;
  if (holder && figures.merit <= holder->figures.merit) return std::nullopt;
  if (holder && figures.fitness < holder->figures.fitness && !criteria_.ranksByMerit()) return std::nullopt;
  Champion champion{contender};
  champion.setFigures(figures);
  return champion;
}

bool Examination::meetsGoalOnUsersSeeds(const Bytes& genotype) {
  std::vector<uint64_t> seeds(criteria_.seeds());
  std::iota(seeds.begin(), seeds.end(), 0);
  Measurement measurement(criteria_);
  return live(genotype, seeds, measurement) && measurement.holds();
}

bool Examination::passesLargeSizes(const Bytes& genotype, uint64_t lives, size_t sizes) {
  const std::span<const Criteria::Scenario> all = criteria_.scenarios();
  const size_t first = criteria_.measuredScenarios().size();
  const size_t end = first + std::min(sizes, all.size() - first);
  for (; lives > 0 && first < end; --lives) {
    wasCutShort_ |= spent_ >= budget_;
    if (spent_ >= budget_) return false;
    ++spent_;
    const uint64_t seed = random_.freshSeed();
    for (size_t scenario = first; scenario < end; ++scenario) {
      LifeRequest life{.seed = seed, .query = &all[scenario].query};
      worker_.live(genotype, scenario, {&life, 1}, stop_);
      if (stop_ || criteria_.surplus(scenario, life) < 0) return false;
    }
  }
  return true;
}

bool Examination::reachesVerdict(const Bytes& genotype, uint64_t livesOfRun, Measurement& verdict) {
  constexpr uint64_t kFewestForRoom = 16;
  const uint64_t episodes = criteria_.firstWorld().episodesInLife();
  const uint64_t fewest = livesForVerdict(criteria_, livesOfRun);
  const uint64_t most = criteria_.livesFor(std::max(kMostForVerdict / episodes, fewest));
  const double wanted = roomWanted(livesOfRun);
  const auto lacksRoom = [&] {
    const double doubt = verdict.lives() < fewest ? 10 / std::sqrt(verdict.lives() * episodes) : 0;
    return wanted > 0 && verdict.lives() >= kFewestForRoom && verdict.roomOfReturns() + doubt < wanted;
  };
  const auto isClear = [&] { return verdict.lives() >= fewest && verdict.holdsClearly(); };
  liveUntil(genotype, verdict, [&] {
    return isClear() || lacksRoom() || verdict.cannotHoldClearly() || verdict.lives() >= most;
  });
  return !lacksRoom() && (isClear() || (verdict.lives() >= most && verdict.holds())) &&
         passesLargeSizes(genotype, kLivesAtLargeSizes);
}

std::optional<Champion> Examination::crown(const Contender& nominee, const Bytes& genotype,
                                           const Measurement& verdict) {
  if (criteria_.leavesNoRoom() && !meetsGoalOnUsersSeeds(genotype)) return std::nullopt;
  Champion champion{.contender = nominee, .solved = true};
  champion.contender.genotype = genotype;
  champion.setFigures(verdict.figures());
  // Lives that stopped as soon as they looked good enough flatter a genome whose lives differ much.
  const Sample& fitness = verdict.fitness();
  if (livesForFigures(criteria_, fitness.deviation(), fitness.mean()) > criteria_.seeds()) {
    const Figures figures = measure(champion.contender, criteria_.seeds()).figures();
    if (figures.lives >= criteria_.seeds()) champion.setFigures(figures);
  }
  return champion;
}

// Most of these nominees fail, and finding that out costs less than stripping them. Nearly every part of a
// tuned controller changes some return a little, so stripping gets few lives, and one try.
std::optional<Champion> Examination::confirmReturn(const Contender& nominee, uint64_t livesOfRun,
                                                   uint64_t forVerdict) {
  constexpr uint64_t kFewestToStrip = 200;
  Measurement whole(criteria_), stripped(criteria_);
  if (!reachesVerdict(nominee.genotype, livesOfRun, whole)) return std::nullopt;
  const uint64_t forFigures = livesForFigures(criteria_, nominee.noise, nominee.fitness);
  const uint64_t toStrip = std::max(kFewestToStrip, livesOfRun / 8);
  const Bytes genotype = strip(nominee, forFigures, forVerdict, toStrip);
  if (genotype != nominee.genotype && reachesVerdict(genotype, livesOfRun, stripped))
    return crown(nominee, genotype, stripped);
  return crown(nominee, nominee.genotype, whole);
}

std::optional<Champion> Examination::confirm(const Contender& nominee, uint64_t livesOfRun) {
  const uint64_t forVerdict = livesForVerdict(criteria_, livesOfRun) + kLivesAtLargeSizes +
                              (criteria_.leavesNoRoom() ? criteria_.seeds() : 0);
  if (criteria_.firstWorld().goal.isOpenEnded()) return confirmReturn(nominee, livesOfRun, forVerdict);

  for (int attempt = 1; attempt <= kMostStrippings; ++attempt) {
    const Bytes genotype =
        attempt < kMostStrippings
            ? strip(nominee, livesForFigures(criteria_, nominee.noise, nominee.fitness), forVerdict)
            : nominee.genotype;
    Measurement verdict(criteria_);
    if (reachesVerdict(genotype, livesOfRun, verdict)) return crown(nominee, genotype, verdict);
    // It is stripped again only where the original passes a life that the stripped one failed.
    const auto failure = std::ranges::find(verdict.scores(), false, &LifeScore::passes);
    if (genotype != nominee.genotype && verdict.holds() && failure == verdict.scores().end()) {
      attempt = kMostStrippings - 1;  // It has failed only at a large size, which no witness can show.
      continue;
    }
    if (genotype == nominee.genotype || failure == verdict.scores().end() ||
        !addWitness(nominee.genotype, failure->seed) || !witnesses_.front().passes)
      break;
  }
  return std::nullopt;
}

Champion Examination::conclude(const Champion& champion) {
  Champion last = champion;
  const uint64_t forVerdict = livesForVerdict(criteria_, 0);
  const uint64_t forFigures = std::max<uint64_t>(forVerdict, champion.figures.lives);
  if (champion.figures.lives > 0 && champion.figures.beatsConstant)
    last.contender.genotype = strip(champion.contender, champion.figures.lives, forFigures);

  const Measurement measurement = measure(last.contender, forVerdict);
  if (measurement.lives() < std::min(forFigures, uint64_t{champion.figures.lives})) return champion;
  last.setFigures(measurement.figures());
  last.solved = measurement.lives() >= forVerdict && measurement.holds() &&
                passesLargeSizes(last.contender.genotype, kLivesAtLargeSizes);
  return last;
}

// Stripping is judged on a few witness seeds, and its result on others. Where lives differ much, a loss may
// show in only one of many, so there are more of both.
Bytes Examination::strip(const Contender& contender, uint64_t livesForItsFigures, uint64_t spared,
                         uint64_t most) {
  const bool isNoisy = livesForItsFigures > criteria_.seeds();
  const size_t fewestWitnesses = criteria_.livesFor(isNoisy ? 16 : 4);
  const uint64_t comparisons = criteria_.livesFor(isNoisy ? livesForItsFigures : kFewestForFigures);
  const uint64_t left = std::max(spent_, budget_ - std::min(budget_, spared)) - spent_;
  const uint64_t whole = std::exchange(budget_, spent_ + std::min(left, most));
  const bool wasCutShort = wasCutShort_;
  const auto canCompare = [&] { return spent_ + 2 * comparisons < budget_; };
  while (canCompare() && witnesses_.size() < fewestWitnesses &&
         addWitness(contender.genotype, random_.freshSeed()))
    continue;

  Bytes result = contender.genotype;
  for (int attempt = 0; attempt < kMostStrippings && canCompare() && !stop_; ++attempt) {
    budget_ -= 2 * comparisons;
    const Bytes stripped =
        worker_.strip(contender.genotype, std::bind_front(&Examination::matchesWitnesses, this));
    budget_ += 2 * comparisons;
    if (stripped != contender.genotype && !isAsGood(contender, stripped, comparisons)) continue;
    result = stripped;
    break;
  }
  wasCutShort_ = wasCutShort || (left < most && (wasCutShort_ || !canCompare()));
  budget_ = whole;
  return result;
}

bool Examination::addWitness(const Bytes& genotype, uint64_t seed) {
  Measurement life(criteria_);
  if (!live(genotype, std::array{seed}, life)) return false;
  witnesses_.insert(witnesses_.begin(), life.scores().front());
  return true;
}

bool Examination::matchesWitnesses(const Bytes& genotype) {
  Measurement lives(criteria_);
  return std::ranges::all_of(witnesses_,
                             [&](const LifeScore& witness) {
                               if (!live(genotype, std::array{witness.seed}, lives, witness.neurons))
                                 return false;
                               const LifeScore& life = lives.scores().back();
                               return life.neurons <= witness.neurons &&
                                      life.merit >= witness.merit - slackOf(witness) &&
                                      (life.passes || !witness.passes);
                             }) &&
         (!std::ranges::all_of(witnesses_, &LifeScore::passes) || passesLargeSizes(genotype, 1, 2));
}

bool Examination::isAsGood(const Contender& original, const Bytes& stripped, uint64_t fewest) {
  Measurement before(criteria_), after(criteria_);
  Sample gains;
  std::optional<std::pair<double, LifeScore>> worst;

  // While some life has been worse, it takes more to be sure that the others make up for it.
  while (
      gains.count() <
      (worst ? std::max(fewest, livesForFigures(criteria_, gains.deviation(), original.fitness)) : fewest)) {
    const std::array seed{random_.freshSeed()};
    if (!live(original.genotype, seed, before) || !live(stripped, seed, after)) return false;
    const LifeScore& life = before.scores().back();
    const double gain = after.scores().back().merit - life.merit + slackOf(life);
    gains.add(gain);
    if (gain < 0 && (!worst || gain < worst->first)) worst = {gain, life};
    if (gains.mean() < (gains.count() >= fewest ? 0 : -gains.standardError())) break;
  }
  if (!worst || gains.mean() > gains.standardError()) return true;
  witnesses_.insert(witnesses_.begin(), worst->second);
  return false;
}

}  // namespace neurula::evolve
