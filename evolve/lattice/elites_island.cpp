// The methods `map-elites` and `pareto`. Each keeps the best genome in every cell of a map, and they differ
// in which of those become parents.
#include <functional>
#include <set>

#include "evolve/lattice/archive.hpp"
#include "evolve/lattice/elites_state.hpp"
#include "evolve/lattice/epoch_rules.hpp"
#include "evolve/lattice/reproduction.hpp"

namespace neurula::evolve {
namespace {

/// A genome that is waiting for its next life: a child that has yet to be judged, or an elite that is tried
/// again.
struct EliteTrial {
  Elite elite;
  Evaluator::Compiled compiled;
  uint32_t neuronCap = kNoNeuronCap;
  uint32_t changes = 0;
  bool isRetrial = false;
  bool isAncestor = false;
  bool hasParent = false;

  bool isInEarnest() const {
    return isRetrial || (elite.individual.lives > 0 && elite.individual.isOnCourse());
  }
};

/// What travels between islands: the elites that have just won their cells.
struct News {
  static constexpr size_t kMost = 32;

  std::vector<Elite> elites;

  bool isValid(const LatticeSettings& settings, const Evaluator& evaluator) const {
    return elites.size() <= kMost && std::ranges::all_of(elites, [&](const Elite& each) {
             return each.isValid(settings.mapped(), evaluator);
           });
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(elites);
  }
};

class ElitesIsland {
 public:
  explicit ElitesIsland(Epoch& epoch)
      : epoch_(epoch),
        settings_(epoch.settings),
        criteria_(epoch.problem.criteria),
        state_(epoch.job.state.empty()
                   ? ElitesState()
                   : unpackValid<ElitesState>(epoch.job.state, epoch.settings, epoch.evaluator)),
        map_(state_.elites, settings_.maxElites, settings_.mapped(), state_.noise,
             criteria_.firstWorld().goal),
        reproduction_(
            epoch.problem, settings_, epoch.evaluator, {state_.seen, state_.founders, state_.operators},
            [this] { return map_.elites().empty() ? nullptr : &chooseParent(); }, epoch.random),
        tuner_(state_.tuner, epoch) {}

  EpochResult run() && {
    for (const Bytes& bytes : epoch_.job.migrants)
      for (Elite& migrant : unpackValid<News>(bytes, settings_, epoch_.evaluator).elites)
        if (!holds(migrant.individual.genome)) map_.admit(std::move(migrant));
    for (std::vector<EliteTrial> brood; replenish(brood);)
      liveBrood(brood, epoch_, std::bind_front(&ElitesIsland::takeLife, this));

    state_.lives += result_.lives = epoch_.lives();
    if (!map_.elites().empty()) summarise();
    result_.state = pack(state_);
    return std::move(result_);
  }

 private:
  uint32_t neuronCap() const { return usualNeuronCap(epoch_, state_.ancestorsNeurons); }

  /// A migrant may be an island's own elite, with older figures or another cell.
  bool holds(const ir::Genome& genome) const {
    return std::ranges::any_of(map_.elites(),
                               [&](const Elite& each) { return each.individual.genome == genome; });
  }

  const Individual& anyElite() { return map_.elites()[epoch_.random.below(map_.elites().size())].individual; }

  const Individual& anyOnFront() {
    const std::vector<const Elite*> front = map_.front();
    return epoch_.random.pick(front)->individual;
  }

  /// Parents that are drawn evenly spread over the map, and those from lexicase selection lower its errors.
  const Individual& chooseParent() {
    if (!epoch_.random.chance(settings_.lexicaseRate))
      return settings_.seeksFront() ? anyOnFront() : anyElite();
    objectives_.clear();
    for (const Elite& elite : map_.elites()) objectives_.push_back(&elite.individual.errors);
    const size_t index =
        selection_.select(objectives_, {settings_.tolerance, settings_.tolerance}, epoch_.random);
    return map_.elites()[index].individual;
  }

  /// Fills the brood, as far as the epoch allows. Returns whether there is anything in it.
  bool replenish(std::vector<EliteTrial>& brood) {
    while (epoch_.mayBreed(brood.size())) {
      if (!isTunersTurn()) {
        brood.push_back(nextTrial());
      } else if (!brood.empty()) {
        break;
      } else if (std::optional<EliteTrial> mean = tune()) {
        brood.push_back(std::move(*mean));
      }
    }
    return !brood.empty();
  }

  /// The tuner has half of the lives.
  bool isTunersTurn() const {
    return mayTune_ && state_.founders > 0 && 2 * state_.livesOfTuning < state_.lives + epoch_.lives();
  }

  /// Lives one generation of the tuner's, and returns its mean as a child. Once the tuner can do no more with
  /// its genome, it takes up an elite.
  std::optional<EliteTrial> tune() {
    const uint32_t lives = tuner_.prepare();
    mayTune_ = lives > 0 && epoch_.mayFinishTrial(lives);
    if (!mayTune_) return std::nullopt;
    const auto [mean, passer, changes, ending] = tuner_.liveGeneration(neuronCap());
    state_.livesOfTuning += lives;
    if (ending && !ending->hasImproved && !map_.elites().empty()) {
      const Individual& parent = chooseParent();
      tuner_.adopt({parent.genome, parent.lineage});
    }
    if (!mean || !epoch_.mayFinishTrial(0)) return std::nullopt;
    EliteTrial trial = trialOf(*mean);
    trial.changes = changes;
    return trial;
  }

  /// A genome that has lived before, with none of those lives counted.
  EliteTrial trialOf(const Individual& known) const {
    return {{{known.genome, known.lineage}},
            epoch_.evaluator.compile(known.genome),
            std::max(neuronCap(), known.neurons)};
  }

  EliteTrial nextTrial() {
    constexpr double kShareTriedAgain = 0.25;
    constexpr uint32_t kMostLives = 32;
    // An elite whose first lives were lucky would otherwise keep its cell for ever.
    if (!map_.elites().empty() && epoch_.random.chance(kShareTriedAgain)) {
      if (const Individual& elite = anyElite(); elite.lives < criteria_.livesFor(kMostLives)) {
        EliteTrial trial = trialOf(elite);
        trial.isRetrial = true;
        return trial;
      }
    }

    const Reproduction::Child child = reproduction_.next();
    const ir::Genome& genome = child.offspring.genome;
    // Dead genes would be a free way into any cell of `genes`, so they go before a child is measured.
    return {.elite = {{settings_.pruneDead ? withoutDeadCode(genome) : genome, child.lineage()}},
            .compiled = epoch_.evaluator.compileOptimised(child.optimised),
            .neuronCap = child.neuronCap(neuronCap()),
            .changes = child.offspring.changes,
            .isAncestor = child.isAncestor,
            .hasParent = child.parent != nullptr};
  }

  /// Returns whether the trial stays in the brood for another life. A child that does not is judged.
  bool takeLife(EliteTrial& trial, const Assessment& life, size_t waiting) {
    if (trial.isRetrial) {
      retry(trial.elite.individual.genome, life);
      return false;
    }
    if (life.isAbandoned) return false;
    trial.elite.record(life, settings_.mapped(), state_.noise);
    Individual& child = trial.elite.individual;
    if (trial.isAncestor) state_.ancestorsNeurons = std::max(state_.ancestorsNeurons, child.neurons);
    const bool isPromising = map_.mayWin(trial.elite) && !holds(child.genome);
    const bool isProven = child.lives >= criteria_.livesFor(settings_.eliteLives);
    if (isPromising && !isProven && epoch_.mayFinishTrial(waiting)) return true;

    child.lineage.extend(epoch_.descent(child.fitness, child.genome, trial.changes));
    const bool wins = isPromising && map_.admit(trial.elite);
    if (trial.hasParent) state_.operators.add(trial.changes, wins);
    if (wins) tell(std::move(trial.elite));
    return false;
  }

  /// Adds a life to an elite. If that moves its means into another cell, it has to compete there.
  void retry(const ir::Genome& genome, const Assessment& life) {
    std::optional<Elite> elite = map_.take(genome);
    if (!elite || life.isAbandoned) return;
    elite->record(life, settings_.mapped(), state_.noise);
    map_.admit(std::move(*elite));
  }

  /// Where there is too much news, the latest is kept.
  void tell(Elite winner) {
    if (news_.elites.size() == News::kMost) news_.elites.erase(news_.elites.begin());
    news_.elites.push_back(std::move(winner));
  }

  void summarise() {
    const std::span<const Elite> elites = map_.elites();
    const Elite& best =
        *std::ranges::max_element(elites, {}, [&](const Elite& each) { return map_.merit(each); });
    const Individual& individual = best.individual;
    const double noise = state_.noise.ofFitness();
    result_.best = {pack(individual.genome), individual.cautiousFitness(noise), map_.merit(best), noise,
                    individual.lineage};
    // The search goes on whatever the verdict, so nominations become ever rarer.
    result_.nominates = individual.isOnCourse() && state_.lives >= state_.nextNomination &&
                        individual.lives >= criteria_.livesFor(settings_.eliteLives);
    if (result_.nominates) state_.nextNomination = state_.lives + state_.lives / 4;

    if (!news_.elites.empty()) result_.emigrant = pack(news_);
    std::set<float> distinct;
    for (const Elite& elite : elites) {
      result_.meanFitness += elite.individual.fitness / static_cast<double>(elites.size());
      distinct.insert(elite.individual.errors.overall);
    }
    result_.diversity = static_cast<double>(distinct.size()) / static_cast<double>(elites.size());
  }

  Epoch& epoch_;
  const LatticeSettings& settings_;
  const Criteria& criteria_;
  ElitesState state_;
  EliteMap map_;  ///< A view of the state's elites.
  Reproduction reproduction_;
  Tuner tuner_;
  /// It is false too once the tuner has no generation that fits this epoch.
  bool mayTune_ = tunes(epoch_) && isGraded(criteria_.firstWorld().goal);
  LexicaseSelection selection_;
  std::vector<const Objectives*> objectives_;  ///< Kept to reuse its memory.
  News news_;
  EpochResult result_;
};

constexpr IslandMethod elitesMethod(LatticeSettings::Table (*settings)()) {
  return {.settings = settings,
          .runEpoch = [](Epoch& epoch) { return ElitesIsland(epoch).run(); },
          .validate =
              [](const EpochResult& result, const LatticeSettings& itsSettings, const Evaluator& evaluator) {
                unpackValid<ElitesState>(result.state, itsSettings, evaluator);
                if (!result.emigrant.empty()) unpackValid<News>(result.emigrant, itsSettings, evaluator);
              },
          .upgradeIsland = [](const Bytes& state) { return state; }};
}

}  // namespace

const IslandMethod kMapElitesIsland = elitesMethod(LatticeSettings::mapElitesTable);
const IslandMethod kParetoIsland = elitesMethod(LatticeSettings::paretoTable);

}  // namespace neurula::evolve
