// The default method: it joins a breeder, an evaluator and an archive, and decides how many lives each genome
// gets.
#include "compiler/ir/optimise.hpp"
#include "evolve/lattice/archive.hpp"
#include "evolve/lattice/breeder.hpp"
#include "evolve/lattice/lexicase_state.hpp"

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
};

class LexicaseIsland {
 public:
  explicit LexicaseIsland(Epoch& epoch)
      : epoch_(epoch),
        settings_(epoch.settings),
        criteria_(epoch.problem.criteria),
        ancestor_(epoch.problem.ancestor),
        state_(epoch.job.state.empty()
                   ? LexicaseState()
                   : unpackValid<LexicaseState>(epoch.job.state, epoch.settings, epoch.evaluator)),
        breeder_({criteria_.periphery(), geneCap(), settings_.idiomRate,
                  [this] { return archive_->empty() ? nullptr : &archive_->select().genome; }},
                 epoch.random) {
    openArchive();
  }

  EpochResult run() && {
    for (const Bytes& bytes : epoch_.job.migrants) {
      auto migrant = unpackValid<Individual>(bytes, epoch_.evaluator);
      state_.record = std::max(state_.record, archive_->merit(migrant));
      archive_->admit(std::move(migrant));
    }
    for (std::vector<Trial> brood; replenish(brood);)
      liveBrood(brood, epoch_, std::bind_front(&LexicaseIsland::takeLife, this));
    result_.lives = epoch_.lives();
    if (!archive_->empty()) summarise();
    result_.state = pack(state_);
    return std::move(result_);
  }

 private:
  void openArchive() {
    archive_.emplace(state_.population, state_.noise, settings_, criteria_.firstWorld().goal, epoch_.random);
  }

  /// Runs tend to finish early or to stall for long, so a stalled island starts afresh, with more time and
  /// room. On a noisy task each child takes several lives, and so it waits longer.
  uint64_t patience() const {
    return uint64_t{settings_.restartAfter} * (2 + state_.restarts) / 2 * (archive_->isNoisy() ? 4 : 1);
  }

  uint32_t neuronCap() const {
    const ir::Periphery periphery = criteria_.periphery();
    const uint32_t base =
        settings_.neuronCap + periphery.sensors + periphery.actuators + state_.ancestorsNeurons;
    return base + base * std::min(state_.restarts, 8U) / 4;
  }

  size_t geneCap() const {
    const ir::Periphery periphery = criteria_.periphery();
    const size_t wiring = size_t{periphery.sensors + 1} * (periphery.actuators + 3);
    return std::min<size_t>(ir::kMaxGenes, settings_.maxGenes + (ancestor_ ? ancestor_->size() : wiring));
  }

  void restart() {
    state_ = {.bar = state_.bar,
              .noise = state_.noise,
              .restarts = state_.restarts + 1,
              .ancestorsNeurons = state_.ancestorsNeurons};
    gained_ = false;
    openArchive();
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
        brood.push_back(trialOf({archive_->select().genome}, neuronCap()));
        brood.back().isMember = true;
      } else {
        brood.push_back(nextChild());
      }
    }
    return !brood.empty();
  }

  Trial trialOf(Individual individual, uint32_t cap, uint32_t changes = 0) const {
    Evaluator::Compiled compiled =
        epoch_.evaluator.compile(optimise(individual.genome, ir::Observed::Behaviour));
    return {std::move(individual), std::move(compiled), cap, changes};
  }

  Trial nextChild() {
    constexpr uint32_t kFounders = 8;
    constexpr int kMostAttempts =
        64;  // Breeding that keeps giving children not worth a life has to end somewhere.
    if (!state_.heirs.empty()) {
      Heir heir = std::move(state_.heirs.back());
      state_.heirs.pop_back();
      state_.livesWithoutGain = 0;
      return trialOf({std::move(heir.genome), std::move(heir.lineage)}, neuronCap());
    }
    if (ancestor_ && state_.founders == 0) {
      ++state_.founders;
      return trialOf({*ancestor_}, kNoNeuronCap, bitOf(Change::Founder));
    }

    for (int attempt = 1;; ++attempt) {
      const Individual* parent =
          state_.founders >= kFounders && !archive_->empty() ? &archive_->select() : nullptr;
      auto [genome, changes] =
          parent == nullptr
              ? found()
              : breeder_.vary(parent->genome,
                              parent->plan ? *parent->plan : parent->plan.emplace(parent->genome));
      const ir::Genome optimised = optimise(genome, ir::Observed::Behaviour);
      if (!isWorthALife(optimised) && attempt < kMostAttempts) continue;
      return {{std::move(genome), parent == nullptr ? Lineage() : parent->lineage},
              epoch_.evaluator.compile(optimised),
              neuronCap(),
              changes};
    }
  }

  Offspring found() {
    ++state_.founders;
    if (!ancestor_) return breeder_.found();
    Offspring founder = breeder_.vary(*ancestor_, BodyPlan(*ancestor_));
    founder.changes |= bitOf(Change::Founder);
    return founder;
  }

  bool isWorthALife(const ir::Genome& optimised) {
    if (settings_.skipSilent && criteria_.periphery().sensors > 0 && !canPassSignal(optimised)) return false;
    if (!settings_.skipSeen) return true;
    const uint64_t hash = canonicalHash(optimised);
    const auto mark = static_cast<uint32_t>(hash >> 32);
    return std::exchange(state_.seen[hash % LexicaseState::kSeenSlots], mark) != mark;
  }

  /// Returns whether the trial stays in the brood for another life. A child that does not is judged.
  bool takeLife(Trial& trial, const Assessment& life, size_t waiting) {
    ++state_.livesWithoutGain;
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

    if (trial.neuronCap == kNoNeuronCap) state_.ancestorsNeurons = child.neurons;
    child.lineage.extend(epoch_.descent(child.fitness, child.genome, trial.changes));
    considerNominating(child);
    if (setsRecord(child)) {
      state_.record = archive_->merit(child);
      state_.livesWithoutGain = 0;
      gained_ = true;
    }
    archive_->admit(std::move(child));
    return false;
  }

  /// Growth is random, so a child lives again for as long as it is on course for the goal, and a few times
  /// before it may set a record. On a noisy task it also goes on while it could yet be as good as the best.
  bool needsAnotherLife(const Individual& child) const {
    constexpr uint32_t kLivesForRecord = 3;
    constexpr uint32_t kLivesWhileBehind = 6;
    constexpr uint32_t kLivesWhileAhead = 32;
    if (child.isOnCourse() && child.lives < state_.bar.streak) return true;
    if (child.lives < kLivesForRecord && setsRecord(child)) return true;
    if (!archive_->isNoisy() || archive_->empty()) return false;
    const double lag = child.errors.overall - archive_->best().errors.overall;
    return lag < archive_->doubt(child) && child.lives < (lag < 0 ? kLivesWhileAhead : kLivesWhileBehind);
  }

  bool setsRecord(const Individual& individual) const {
    return archive_->merit(individual) > state_.record + archive_->leastGain();
  }

  void considerNominating(const Individual& individual) {
    if (result_.nominates || !individual.isOnCourse() || individual.lives < state_.bar.streak) return;
    result_.nominates = true;
    result_.best = contenderFrom(individual);
    state_.bar.raise();
  }

  /// Its fitness, less what could be luck.
  double cautiousFitness(const Individual& individual) const {
    return individual.fitness -
           (archive_->isNoisy() ? state_.noise.ofFitness() / std::sqrt(individual.lives) : 0);
  }

  Contender contenderFrom(const Individual& individual) const {
    return {pack(individual.genome), cautiousFitness(individual), archive_->merit(individual),
            state_.noise.ofFitness(), individual.lineage};
  }

  void summarise() {
    const std::span<const Individual> members = archive_->members();
    const auto rank = [&](const Individual& each) {
      return std::pair(cautiousFitness(each), archive_->merit(each));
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
  const std::optional<ir::Genome>& ancestor_;
  LexicaseState state_;
  std::optional<PopulationArchive> archive_;  ///< A view of the state's population.
  Breeder breeder_;
  EpochResult result_;
  bool gained_ = false;  ///< Whether a record was set in this epoch.
};

void validate(const EpochResult& result, const LatticeSettings& settings, const Evaluator& evaluator) {
  unpackValid<LexicaseState>(result.state, settings, evaluator);
  if (!result.emigrant.empty()) unpackValid<Individual>(result.emigrant, evaluator);
}

}  // namespace

const IslandMethod kLexicaseIsland{LatticeSettings::lexicaseTable,
                                   [](Epoch& epoch) { return LexicaseIsland(epoch).run(); }, validate,
                                   upgradeLexicaseState};

}  // namespace neurula::evolve
