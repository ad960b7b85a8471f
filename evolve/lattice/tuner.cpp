#include "evolve/lattice/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "evolve/breeding/network_builder.hpp"
#include "evolve/lattice/observed_inputs.hpp"

namespace neurula::evolve {
namespace {

/// A strategy's time and memory grow with the square of its numbers. Past these, a session tunes a random
/// part.
constexpr size_t kMostNumbersInBlock = 320;
constexpr size_t kMostEntriesInShapes = size_t{1} << 21;

/// The shares of what is left to gain by which a session must progress in each window of generations, and by
/// which it must improve on the last to be kept.
constexpr double kLeastProgress = 0.01, kLeastImprovement = 0.05;

/// A session may begin with so many lives that only show what its sensors read.
constexpr uint32_t kMostLivesObserved = 6;

struct Addition {
  Change change;
  void (NetworkBuilder::*add)();
};

constexpr std::array kAdditions{
    Addition{Change::HiddenCell, &NetworkBuilder::addHiddenCell},
    Addition{Change::Products, &NetworkBuilder::addProducts},
    Addition{Change::Thresholds, &NetworkBuilder::addThresholds},
};

/// The numbers that bear on each actuator. Nothing where one may bear on several, or an actuator has none.
std::optional<std::vector<std::vector<NumberPlace>>> numbersByActuator(const ir::Genome& genome,
                                                                       uint32_t actuators) {
  const std::map<ir::Operand, std::set<uint32_t>> reached =
      BodyPlan(genome, Notation::Full).actuatorsReached();
  std::vector<std::vector<NumberPlace>> numbers(actuators);
  for (const NumberPlace place : numbersIn(genome)) {
    const auto found = reached.find(selectedType(genome[place.gene].atoms));
    if (found == reached.end() || found->second.size() != 1) return std::nullopt;
    numbers[*found->second.begin()].push_back(place);
  }
  if (std::ranges::any_of(numbers, &std::vector<NumberPlace>::empty)) return std::nullopt;
  return numbers;
}

/// The mean squared error where there are targets, and otherwise the overall error.
double lossOf(const Assessment& life) {
  if (life.isAbandoned) return std::numeric_limits<float>::max();
  const std::vector<float>& errors = life.squaredErrors;
  if (errors.empty()) return life.errors.overall;
  return std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
}

}  // namespace

bool TunerState::isValid(const Evaluator& evaluator) const {
  if (!std::isfinite(lossOfBase) || lossOfBase < -kNoLoss / 2 || (base && !base->isValid(evaluator)))
    return false;
  if (!session) return true;
  const auto fits = [&](const NumberBlock& block) {
    return block.size() <= kMostNumbersInBlock && block.isValid(session->start.genome);
  };
  const size_t blocks = session->blocks.size();
  return session->start.isValid(evaluator) && std::ranges::all_of(session->blocks, fits) &&
         (blocks == 1 || (blocks > 1 && blocks == evaluator.actuatorsWithTargets())) &&
         std::isfinite(session->lossInWindow) && std::isfinite(session->firstLoss) &&
         std::isfinite(session->leastLoss);
}

Tuner::Tuner(TunerState& state, Epoch& epoch)
    : state_(state),
      epoch_(epoch),
      goal_(epoch.problem.criteria.firstWorld().goal),
      rows_(epoch.evaluator.rows()) {}

void Tuner::adopt(Heir genome) {
  state_.base = std::move(genome);
  state_.lossOfBase = kNoLoss;
  state_.failures = 0;
}

uint32_t Tuner::prepare() {
  if (!state_.session && !epoch_.mayFinishTrial(kMostLivesObserved)) return kMostLivesObserved + 1;
  if (!state_.session) startSession();
  return state_.session ? samplesInGeneration() + 1 : 0;
}

void Tuner::startSession() {
  constexpr uint32_t kMostFailures = 3;
  if (state_.failures >= kMostFailures) {
    state_ = {.addition = state_.addition, .freshStarts = state_.freshStarts + 1};
    if (!epoch_.problem.ancestors.empty()) adopt({epoch_.random.pick(epoch_.problem.ancestors)});
  }
  SignalSamples samples(rows_);
  const auto builderOf = [&](const ir::Genome& genome) {
    return NetworkBuilder(genome, epoch_.problem.criteria.periphery(), !epoch_.evaluator.isTimeless(),
                          samples, epoch_.random);
  };
  TuningSession session{.start = state_.base.value_or(Heir()), .changes = bitOf(Change::Tuning)};
  ir::Genome& genome = session.start.genome;
  if (!state_.base) {
    NetworkBuilder builder = builderOf(genome);
    builder.found();
    genome = builder.genome();
    session.changes |= bitOf(Change::Founder);
  }
  // Where the aim is to last, the middle of each sensor's range is the state to keep, whatever a poor genome
  // meets.
  const Rows observed = goal_.isOpenEnded() ? inputsMetBy(genome, !state_.base) : Rows();
  if (observed.size() > 0) samples = SignalSamples(&observed);

  // Only the first founder of a run is tuned bare. Later ones start with more, and so take other ways.
  const bool isFirst = !state_.base && state_.freshStarts == 0 && epoch_.job.island == 0;
  const bool isAdopted = state_.base && state_.lossOfBase == kNoLoss;
  if (!isFirst && !isAdopted) {
    const Addition& addition = kAdditions[(state_.addition + epoch_.job.island) % kAdditions.size()];
    NetworkBuilder builder = builderOf(genome);
    (builder.*addition.add)();
    if (ir::Genome grown = builder.genome(); grown.size() <= ir::kMaxGenes / 2) genome = std::move(grown);
    session.changes |= bitOf(addition.change);
  }

  session.blocks = blocksOf(genome, samples);
  if (!session.blocks.empty()) {
    state_.session = std::move(session);
  } else {
    state_.failures = kMostFailures;
  }
}

Rows Tuner::inputsMetBy(const ir::Genome& genome, bool isFounder) {
  std::vector<ir::Genome> genomes(isFounder ? kMostLivesObserved : 2, genome);
  for (ir::Genome& variant : genomes) {
    std::vector<ir::Item> items(genome.items().begin(), genome.items().end());
    for (ir::Item& item : items)
      if (isFounder && isDrive(item)) item = driveOf(item.gain() + drawNormal(epoch_.random) / 2);
    variant = withItems(genome, items);
  }
  return observeInputs(genomes, epoch_);
}

// With targets, the first steps are as large as the error that is left. Of several outputs, the highest often
// chooses the action, and small steps keep them from saturating and tying. A controller that balances is far
// easier to find where it is neutral at neutral inputs, so every other fresh start keeps near that.
FirstSteps Tuner::firstSteps() const {
  constexpr double kLargestSquaredError = 0.25;
  if (epoch_.evaluator.actuatorsWithTargets() > 0)
    return {static_cast<float>(std::sqrt(std::min(state_.lossOfBase, kLargestSquaredError)))};
  const bool hasChoice = epoch_.problem.criteria.periphery().actuators > 1;
  const bool staysNeutral = !hasChoice && (state_.freshStarts + epoch_.job.island) % 2 == 0;
  return {.size = hasChoice ? 0.15F : 0.7F, .shareOfConstant = staysNeutral ? 0.05F : 0.5F};
}

std::vector<NumberBlock> Tuner::blocksOf(const ir::Genome& genome, SignalSamples& samples) {
  const uint32_t actuators = epoch_.evaluator.actuatorsWithTargets();
  std::vector<std::vector<NumberPlace>> groups =
      (actuators > 1 ? numbersByActuator(genome, actuators) : std::nullopt)
          .value_or(std::vector(1, numbersIn(genome)));
  const size_t most =
      std::min(kMostNumbersInBlock, static_cast<size_t>(std::sqrt(kMostEntriesInShapes / groups.size())));
  std::vector<NumberBlock> blocks;
  for (std::vector<NumberPlace>& places : groups) {
    if (places.size() > most) {
      epoch_.random.shuffle(places);
      places.resize(most);
      std::ranges::sort(places, {}, &NumberPlace::item);
    }
    if (!places.empty()) blocks.emplace_back(genome, places, samples, firstSteps());
  }
  return blocks;
}

// Larger generations see past more noise and more local optima, so each fresh start has them.
uint32_t Tuner::samplesInGeneration() const {
  constexpr uint32_t kMostExtra = 32;
  const size_t numbers = std::ranges::max(state_.session->blocks, {}, &NumberBlock::size).size();
  return EvolutionStrategy::samplesFor(numbers) +
         std::min(kMostExtra, 4 * std::min(state_.freshStarts, kMostExtra));
}

double Tuner::lossOfBlock(const Assessment& life, size_t block, std::span<const float> point) const {
  const std::vector<NumberBlock>& blocks = state_.session->blocks;
  const double loss = blocks.size() == 1 || life.isAbandoned ? lossOf(life) : life.squaredErrors[block];
  if (!goal_.isDataSet) return loss;
  // Of two networks that fit a sample alike, the gentler predicts better. That matters the more, the more
  // inputs there are for each row, and for numbers the more noise is left.
  constexpr double kWeightForClasses = 1.0 / 12, kWeightOfError = 8;
  const double weight = goal_.hasBinaryTolerances() ? kWeightForClasses : kWeightOfError * loss;
  return loss + weight * blocks[block].steepness(point) * rows_->sensors / static_cast<double>(rows_->size());
}

bool Tuner::hasFallen(double from, double to, double share) const {
  if (from == kNoLoss) return true;
  double toGain = from + epoch_.problem.criteria.negligibleError();
  if (goal_.isOpenEnded()) {
    const double gained = std::max(0.0, state_.session->firstLoss - to);
    toGain = goal_.meanReturn ? std::max(from + *goal_.meanReturn, 0.0) : gained;
  }
  return from - to > share * toGain;
}

bool Tuner::hasStalled(double loss) {
  TuningSession& session = *state_.session;
  const size_t numbers = std::ranges::max(session.blocks, {}, &NumberBlock::size).size();
  const auto window = static_cast<uint32_t>(10 + 10 * numbers / samplesInGeneration());
  session.lossInWindow += loss / window;
  if (++session.generations % window != 0) return false;
  const double latest = std::exchange(session.lossInWindow, 0);
  if (session.generations == window) session.firstLoss = latest;
  const bool goesOn = hasFallen(session.leastLoss, latest, kLeastProgress);
  session.leastLoss = std::min(session.leastLoss, latest);
  // The more numbers there are, the less they gain in a window, and the sooner luck hides that.
  constexpr size_t kNumbersForEachWindow = 32;
  session.idleWindows = goesOn ? 0 : session.idleWindows + 1;
  return session.idleWindows > (goal_.isOpenEnded() ? 2 * (numbers / kNumbersForEachWindow) : 0);
}

Tuner::Generation::Ending Tuner::endSession(const Individual& mean, uint32_t changes) {
  const TuningSession& session = *state_.session;
  // More numbers always fit a sample better, so on data they must gain more than chance would give them.
  const double added = static_cast<double>(numbersIn(mean.genome).size()) -
                       static_cast<double>(state_.base ? numbersIn(state_.base->genome).size() : 0);
  const double byChance =
      goal_.isDataSet ? 2 * added / static_cast<double>(rows_->size() * rows_->actuators) : 0;
  const bool hasImproved =
      hasFallen(state_.lossOfBase, session.leastLoss, kLeastImprovement + std::min(byChance, 0.5));
  if (hasImproved) {
    state_.base = {mean.genome, mean.lineage};
    state_.base->lineage.extend(epoch_.descent(mean.fitness, mean.genome, changes));
    state_.lossOfBase = session.leastLoss;
    state_.failures = 0;
  } else {
    ++state_.failures;
    ++state_.addition;
  }
  const Generation::Ending ending{session.lives, hasImproved};
  state_.session.reset();
  return ending;
}

Tuner::Generation Tuner::liveGeneration(uint32_t neuronCap) {
  TuningSession& session = *state_.session;
  const ir::Genome& structure = session.start.genome;
  const uint32_t count = samplesInGeneration();
  std::vector<std::vector<EvolutionStrategy::Sample>> samples;
  for (const NumberBlock& block : session.blocks)
    samples.push_back(block.strategy().ask(count, epoch_.random));

  // The mean comes last.
  std::vector<ir::Genome> genomes;
  std::vector<ir::Item> items(structure.items().begin(), structure.items().end());
  for (uint32_t index = 0; index <= count; ++index) {
    for (size_t block = 0; block < samples.size(); ++block) {
      const NumberBlock& numbers = session.blocks[block];
      numbers.write(index < count ? samples[block][index].point : numbers.strategy().mean(), items);
    }
    genomes.push_back(withItems(structure, items));
  }
  const auto births = static_cast<uint32_t>(std::ranges::count(items, ir::Op::Spl, &ir::Item::op));
  const std::span<const Assessment> lives =
      epoch_.evaluator.assessVariants(genomes, epoch_.random.freshSeed(), neuronCap + births, epoch_.stop);
  session.lives += lives.size();

  std::vector<double> losses(count);
  for (size_t block = 0; block < samples.size(); ++block) {
    for (uint32_t index = 0; index < count; ++index)
      losses[index] = lossOfBlock(lives[index], block, samples[block][index].point);
    session.blocks[block].strategy().tell(samples[block], losses);
  }

  const auto individualAt = [&](size_t index) {
    Individual individual{std::move(genomes[index]), session.start.lineage};
    Noise unused;
    individual.record(lives[index], unused);
    return individual;
  };
  Individual mean = individualAt(count);
  Generation generation{.changes = session.changes};
  const auto best = std::ranges::max_element(lives.first(count), {}, &Assessment::surplus);
  if (best->surplus >= 0 && !best->isAbandoned) generation.passer = individualAt(best - lives.begin());
  const bool isSound =
      !lives.back().isAbandoned &&
      std::ranges::all_of(session.blocks, [&](const NumberBlock& block) { return block.isValid(structure); });
  if (!isSound) session.leastLoss = std::numeric_limits<float>::max();
  if (!isSound || hasStalled(lossOf(lives.back()))) generation.ending = endSession(mean, session.changes);
  if (isSound) generation.mean = std::move(mean);
  return generation;
}

}  // namespace neurula::evolve
