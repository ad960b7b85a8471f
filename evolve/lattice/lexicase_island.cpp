// The default method: it joins reproduction, a tuner, an evaluator and an archive, and decides how many lives
// each genome gets.
#include "evolve/lattice/archive.hpp"
#include "evolve/lattice/epoch_rules.hpp"
#include "evolve/lattice/lexicase_state.hpp"
#include "evolve/lattice/reproduction.hpp"

namespace neurula::evolve {
namespace {

/// A genome that is waiting for its next life: a child that has yet to be judged, or a member that is tried
/// again.
struct Trial {
  Individual individual;
  Evaluator::Compiled compiled;
  uint32_t neuronCap = kNoNeuronCap;
  uint32_t changes = 0;
  bool isMember = false;
  bool isAncestor = false;
  std::optional<float> errorOfParent;

  bool isInEarnest() const { return individual.lives > 0 && individual.isOnCourse(); }
};

LexicaseState firstState(const Epoch& epoch) {
  constexpr int kMostlyTuning = -2, kMostlyBreeding = 2;
  const bool startsTuning = isGraded(epoch.problem.criteria.firstWorld().goal);
  // An ancestor's first life is its own, and says how many neurons its children may have.
  const uint64_t firstLives = startsTuning ? epoch.problem.ancestors.size() : epoch.settings.restartAfter;
  return {.turns = Turns(firstLives, startsTuning ? kMostlyTuning : kMostlyBreeding)};
}

/// Tuning gains little from many populations, and most tasks that it solves take it a few thousand lives. So
/// there the first island starts alone, and the others join as the epochs grow.
bool waitsToStart(const Epoch& epoch) {
  constexpr std::array<uint64_t, 5> kQuotaToStart{0, 256, 1024, 1024, 2048};
  const uint64_t quota = kQuotaToStart[std::min<size_t>(epoch.job.island, kQuotaToStart.size() - 1)];
  return epoch.job.state.empty() && tunes(epoch) && isGraded(epoch.problem.criteria.firstWorld().goal) &&
         epoch.job.quota < std::min<uint64_t>(quota, epoch.settings.longestEpoch);
}

class LexicaseIsland {
 public:
  explicit LexicaseIsland(Epoch& epoch)
      : epoch_(epoch),
        settings_(epoch.settings),
        criteria_(epoch.problem.criteria),
        state_(epoch.job.state.empty()
                   ? firstState(epoch)
                   : unpackValid<LexicaseState>(epoch.job.state, epoch.settings, epoch.evaluator)),
        reproduction_(
            epoch.problem, settings_, epoch.evaluator, {state_.seen, state_.founders, state_.operators},
            [this] { return archive_->empty() ? nullptr : &archive_->select(); }, epoch.random),
        tuner_(state_.tuner, epoch) {
    openArchive();
  }

  EpochResult run() && {
    for (const Bytes& bytes : epoch_.job.migrants) {
      auto migrant = unpackValid<Individual>(bytes, epoch_.evaluator);
      state_.record = std::max(state_.record, archive_->merit(migrant));
      state_.turns.noteBred(archive_->merit(migrant), archive_->leastGain());
      archive_->admit(std::move(migrant));
    }
    while (epoch_.mayBreed(0) && !result_.nominates) {
      const bool isTunersTurn = tunes(epoch_) && !state_.turns.isBreeding() && state_.heirs.empty();
      if (!isTunersTurn || !tune()) breed(isTunersTurn);
    }
    admitTuned();

    result_.lives = epoch_.lives();
    if (!archive_->empty()) summarise();
    result_.state = pack(state_);
    return std::move(result_);
  }

 private:
  void openArchive() {
    archive_.emplace(state_.population, state_.noise, settings_, criteria_.firstWorld().goal, epoch_.random);
  }

  /// On a noisy task each child takes several lives, and so the island waits longer.
  uint64_t patience() const {
    return patienceAfter(state_.restarts, settings_) * (archive_->isNoisy() ? 4 : 1);
  }

  uint32_t neuronCap() const {
    const uint32_t base = usualNeuronCap(epoch_, state_.ancestorsNeurons);
    if (base == kNoNeuronCap) return base;
    return base + base * std::min(state_.restarts, 8U) / 4;
  }

  void restart() {
    state_ = {.bar = state_.bar,
              .noise = state_.noise,
              .restarts = state_.restarts + 1,
              .ancestorsNeurons = state_.ancestorsNeurons,
              .operators = state_.operators,
              .tuner = std::move(state_.tuner),
              .turns = state_.turns};
    gained_ = false;
    openArchive();
  }

  /// Lives one generation of the tuner's. Returns false where it has none that fits the epoch.
  bool tune() {
    if (!state_.tuner.session && state_.turns.takeNews() && !archive_->empty())
      tuner_.adopt({archive_->best().genome, archive_->best().lineage});
    const uint32_t lives = tuner_.prepare();
    if (lives == 0) state_.turns.passToBreeding(settings_.restartAfter);
    if (lives == 0 || !epoch_.mayFinishTrial(lives - 1)) return false;

    Tuner::Generation generation = tuner_.liveGeneration(neuronCap());
    state_.livesToCheckTuned = std::min<int64_t>(0, state_.livesToCheckTuned) + lives / 4;
    if (generation.mean) tuned_ = {.individual = std::move(*generation.mean), .changes = generation.changes};
    // A sample that passes by the luck of its episodes is far more common than one that is good.
    if (generation.passer && !(tuned_ && tuned_->individual.isOnCourse()) &&
        !criteria_.firstWorld().goal.isOpenEnded())
      tuned_ = {.individual = std::move(*generation.passer), .changes = generation.changes};
    if (tuned_ && tuned_->individual.isOnCourse() && state_.livesToCheckTuned > 0) checkTuned();
    if (!generation.ending) return true;
    admitTuned();
    if (!generation.ending->hasImproved) state_.turns.passToBreeding(generation.ending->lives);
    return true;
  }

  /// Lives the latest tuned genome again for as long as it is on course for the goal, and may nominate it.
  void checkTuned() {
    Individual& individual = tuned_->individual;
    const Evaluator::Compiled compiled = epoch_.evaluator.compile(individual.genome);
    while (individual.isOnCourse() && individual.lives < streak() && epoch_.mayFinishTrial(0)) {
      const Evaluator::Request request{&compiled, epoch_.random.freshSeed(), kNoNeuronCap, true};
      individual.record(epoch_.evaluator.assess({&request, 1}, epoch_.stop).front(), state_.noise);
      --state_.livesToCheckTuned;
    }
    if (individual.isOnCourse()) admitTuned();
  }

  /// Only the last of an epoch's or a session's means joins the archive, since each improves on the one
  /// before.
  void admitTuned() {
    if (!tuned_) return;
    state_.turns.noteTuned(archive_->merit(tuned_->individual), archive_->leastGain());
    judge(*tuned_);
    tuned_.reset();
  }

  /// Breeds until the epoch ends or, unless it `fillsEpoch`, until the tuner's turn comes.
  void breed(bool fillsEpoch) {
    const auto hasTurn = [&] {
      return fillsEpoch || !tunes(epoch_) || state_.turns.isBreeding() || !state_.heirs.empty();
    };
    for (std::vector<Trial> brood; hasTurn() ? replenish(brood) : !brood.empty();)
      liveBrood(brood, epoch_, std::bind_front(&LexicaseIsland::takeLife, this));
  }

  /// Fills the brood, as far as the epoch allows. Returns whether there is anything in it.
  bool replenish(std::vector<Trial>& brood) {
    constexpr double kShareTriedAgain = 0.25;
    while (epoch_.mayBreed(brood.size()) && !result_.nominates) {
      if (state_.livesWithoutGain >= patience() && state_.heirs.empty()) {
        if (!brood.empty()) break;
        restart();
      }
      // A member whose first lives were lucky would otherwise keep its place, and breed, for ever.
      if (archive_->isNoisy() && !archive_->empty() && epoch_.random.chance(kShareTriedAgain)) {
        brood.push_back(trialOf({archive_->select().genome}));
        brood.back().isMember = true;
      } else {
        brood.push_back(nextChild());
      }
    }
    return !brood.empty();
  }

  Trial trialOf(Individual individual) const {
    Evaluator::Compiled compiled = epoch_.evaluator.compile(individual.genome);
    return {std::move(individual), std::move(compiled), neuronCap()};
  }

  Trial nextChild() {
    if (!state_.heirs.empty()) {
      Heir heir = std::move(state_.heirs.back());
      state_.heirs.pop_back();
      state_.livesWithoutGain = 0;
      return trialOf({std::move(heir.genome), std::move(heir.lineage)});
    }

    Reproduction::Child child = reproduction_.next();
    if (child.isAncestor) state_.livesWithoutGain = 0;
    return {.individual = {std::move(child.offspring.genome), child.lineage()},
            .compiled = epoch_.evaluator.compileOptimised(child.optimised),
            .neuronCap = child.neuronCap(neuronCap()),
            .changes = child.offspring.changes,
            .isAncestor = child.isAncestor,
            .errorOfParent = child.errorOfParent()};
  }

  /// Returns whether the trial stays in the brood for another life. A child that does not is judged.
  bool takeLife(Trial& trial, const Assessment& life, size_t waiting) {
    ++state_.livesWithoutGain;
    state_.turns.countLifeOfBreeding();
    if (trial.isMember) {
      if (const Individual* member = archive_->record(trial.individual.genome, life, state_.noise))
        considerNominating(*member);
      if (!archive_->empty()) state_.record = std::min(state_.record, archive_->merit(archive_->best()));
      return false;
    }
    if (life.isAbandoned) return false;

    Individual& child = trial.individual;
    child.record(life, state_.noise);
    if (needsAnotherLife(child) && !result_.nominates && epoch_.mayFinishTrial(waiting)) return true;

    if (trial.isAncestor) state_.ancestorsNeurons = std::max(state_.ancestorsNeurons, child.neurons);
    if (trial.errorOfParent)
      state_.operators.add(trial.changes,
                           child.errors.overall < *trial.errorOfParent - archive_->leastGain());
    state_.turns.noteBred(archive_->merit(child), archive_->leastGain());
    judge(trial);
    return false;
  }

  /// Takes a new genome that has had all its lives, and offers it to the archive.
  void judge(Trial& trial) {
    Individual& child = trial.individual;
    child.lineage.extend(epoch_.descent(child.fitness, child.genome, trial.changes));
    considerNominating(child);
    if (setsRecord(child)) {
      state_.record = archive_->merit(child);
      state_.livesWithoutGain = 0;
      gained_ = true;
    }
    archive_->admit(std::move(child));
  }

  /// How many lives a genome must be on course for before it is nominated.
  uint32_t streak() const {
    const auto episodes = static_cast<uint32_t>(criteria_.firstWorld().episodesInLife());
    const uint32_t most = std::max(NominationBar().streak, 2 * kLongestTrial / episodes);
    return criteria_.livesFor(std::min(state_.bar.streak, most));
  }

  /// Growth is random, so a child lives again for as long as it is on course for the goal, and a few times
  /// before it may set a record. On a noisy task it also goes on while it could yet be as good as the best.
  bool needsAnotherLife(const Individual& child) const {
    constexpr uint32_t kLivesForRecord = 3;
    constexpr uint32_t kLivesWhileBehind = 6;
    constexpr uint32_t kLivesWhileAhead = 32;
    if (child.isOnCourse() && child.lives < streak()) return true;
    if (child.lives < criteria_.livesFor(kLivesForRecord) && setsRecord(child)) return true;
    if (!archive_->isNoisy() || archive_->empty()) return false;
    const double lag = child.errors.overall - archive_->best().errors.overall;
    return lag < archive_->doubt(child) && child.lives < (lag < 0 ? kLivesWhileAhead : kLivesWhileBehind);
  }

  bool setsRecord(const Individual& individual) const {
    return archive_->merit(individual) > state_.record + archive_->leastGain();
  }

  void considerNominating(const Individual& individual) {
    if (result_.nominates || !individual.isOnCourse() || individual.lives < streak()) return;
    result_.nominates = true;
    result_.best = contenderFrom(individual);
    state_.bar.raise();
  }

  double cautiousFitness(const Individual& individual) const {
    return individual.cautiousFitness(archive_->isNoisy() ? state_.noise.ofFitness() : 0);
  }

  Contender contenderFrom(const Individual& individual) const {
    return {pack(individual.genome), cautiousFitness(individual), archive_->merit(individual),
            state_.noise.ofFitness(), individual.lineage};
  }

  void summarise() {
    const std::span<const Individual> members = archive_->members();
    const auto rank = [&](const Individual& each) {
      return std::pair(criteria_.ranksByMerit() ? 0 : cautiousFitness(each), archive_->merit(each));
    };
    if (!result_.nominates) result_.best = contenderFrom(*std::ranges::max_element(members, {}, rank));
    // Only news travels, so an island that has started afresh is not overrun by a neighbour's dead end.
    if (gained_) result_.emigrant = pack(archive_->best());
    for (const Individual& member : members)
      result_.meanFitness += member.fitness / static_cast<double>(members.size());
    result_.diversity = static_cast<double>(members.size()) / settings_.population;
  }

  Epoch& epoch_;
  const LatticeSettings& settings_;
  const Criteria& criteria_;
  LexicaseState state_;
  std::optional<PopulationArchive> archive_;  ///< A view of the state's population.
  Reproduction reproduction_;
  Tuner tuner_;
  std::optional<Trial> tuned_;  ///< The tuner's latest, which has yet to be offered to the archive.
  EpochResult result_;
  bool gained_ = false;  ///< Whether a record was set in this epoch.
};

void validate(const EpochResult& result, const LatticeSettings& settings, const Evaluator& evaluator) {
  if (!result.state.empty()) unpackValid<LexicaseState>(result.state, settings, evaluator);
  if (!result.emigrant.empty()) unpackValid<Individual>(result.emigrant, evaluator);
}

}  // namespace

const IslandMethod kLexicaseIsland{
    LatticeSettings::lexicaseTable,
    [](Epoch& epoch) { return waitsToStart(epoch) ? EpochResult() : LexicaseIsland(epoch).run(); }, validate,
    upgradeLexicaseState};

}  // namespace neurula::evolve
