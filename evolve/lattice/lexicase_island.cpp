// The default method: a small population of distinct behaviours, bred by idioms and lexicase selection.
#include <cmath>
#include <functional>
#include <numeric>

#include "compiler/ir/optimise.hpp"
#include "evolve/lattice/idioms.hpp"
#include "evolve/lattice/island.hpp"

namespace neurula::evolve {
namespace {

/// Errors closer than this count as the same.
constexpr float kGrain = 1.0F / 64;
constexpr double kLeastGain = kGrain / 4;
constexpr size_t kSeenSlots = 8192;
/// Breeding that keeps giving children not worth a life has to end somewhere.
constexpr int kMostAttempts = 64;

struct Individual {
  ir::Genome genome;
  /// The cases' errors, and then the balanced error and the share of the periphery that has no synapse.
  std::vector<float> errors;
  double fitness = 0;
  uint32_t passes = 0;  ///< Lives in a row.
  uint32_t neurons = 0;
  Lineage lineage;
  mutable std::optional<BodyPlan> plan;  ///< Worked out when it first breeds, and not stored.

  /// Roughly what a life of it costs.
  size_t bulk() const { return genome.items().size() + size_t{8} * neurons; }
  float balancedError() const { return errors[errors.size() - 2]; }
  /// Passing outranks any error, since only passing solves a task.
  double merit() const { return 1 - balancedError() + std::min(passes, 100U); }

  bool isSound(const Assessor& assessor) const {
    return fits(genome, assessor.world()) && errors.size() == assessor.cases() + 2 &&
           std::ranges::all_of(errors, isModest) && isModest(fitness) && lineage.isSound();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genome, errors, fitness, passes, neurons, lineage);
  }
};

struct State {
  std::vector<Individual> population;
  /// Part of the hashes of genomes that have lived. A new one takes the slot of an old one.
  std::vector<uint32_t> seen = std::vector<uint32_t>(kSeenSlots);
  Bar bar;
  uint32_t restarts = 0;
  uint32_t founders = 0;
  uint32_t ancestorsNeurons = 0;
  uint64_t livesWithoutGain = 0;
  double record = -1;  ///< The highest merit since the last restart.

  bool isSound(const LatticeSettings& settings, const Assessor& assessor) const {
    return population.size() <= settings.population && seen.size() == kSeenSlots && bar.isSound() &&
           std::ranges::all_of(population, [&](const Individual& each) { return each.isSound(assessor); });
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(population, seen, bar, restarts, founders, ancestorsNeurons, livesWithoutGain, record);
  }
};

/// A child that has yet to be judged.
struct Trial {
  Individual child;
  std::unique_ptr<const Executable> executable;
  uint32_t neuronCap = kNoNeuronCap;
  uint32_t changes = 0;
  uint32_t lives = 0;
};

bool behaveAlike(const Individual& a, const Individual& b) {
  return a.passes == b.passes &&
         std::ranges::equal(a.errors, b.errors, [](float x, float y) { return std::fabs(x - y) < kGrain; });
}

/// Without the genes that never fire and the commands that nothing notices.
ir::Genome withoutDeadCode(const ir::Genome& genome) {
  const ir::Facts facts(genome);
  const ir::Usage usage(genome, facts, ir::Observed::Behaviour);
  Draft draft;
  for (uint32_t index = 0; index < genome.size(); ++index) {
    if (facts.expressedIn(index) == 0) continue;
    // A transmitter that nothing reads yet is what makes a relay worth having.
    std::erase_if(draft.genes.emplace_back(genome[index]).commands, [&](ir::Item command) {
      return command.op != ir::Op::Dfn && command.op != ir::Op::Ext && !usage.matters(command);
    });
  }
  return draft.toGenome();
}

class LexicaseIsland {
 public:
  explicit LexicaseIsland(Epoch& epoch)
      : epoch_(epoch),
        settings_(epoch.settings),
        random_(epoch.random),
        state_(epoch.job.state.empty()
                   ? State()
                   : unpackSound<State>(epoch.job.state, epoch.settings, epoch.assessor)) {}

  EpochResult run() && {
    for (const Bytes& migrant : epoch_.job.migrants)
      welcome(unpackSound<Individual>(migrant, epoch_.assessor));
    for (std::vector<Trial> brood; replenish(brood);)
      liveBrood(brood, epoch_, std::bind_front(&LexicaseIsland::assess, this));
    result_.lives = epoch_.lives();
    if (!population().empty()) summarise();
    result_.state = pack(state_);
    return std::move(result_);
  }

 private:
  std::vector<Individual>& population() { return state_.population; }

  /// Runs tend to finish early or to stall for long, so a stalled island starts afresh, with more time and
  /// room.
  uint64_t patience() const { return uint64_t{settings_.restartAfter} * (2 + state_.restarts) / 2; }

  uint32_t neuronCap() const {
    const ir::Periphery periphery = epoch_.periphery();
    const uint32_t base =
        settings_.neuronCap + periphery.sensors + periphery.actuators + state_.ancestorsNeurons;
    return base + base * std::min(state_.restarts, 8U) / 4;
  }

  size_t geneCap() const {
    const ir::Periphery periphery = epoch_.periphery();
    const size_t wiring = size_t{periphery.sensors + 1} * (periphery.actuators + 3);
    return std::min<size_t>(ir::kMaxGenes,
                            settings_.maxGenes + (epoch_.ancestor ? epoch_.ancestor->size() : wiring));
  }

  void restart() {
    state_ = {
        .bar = state_.bar, .restarts = state_.restarts + 1, .ancestorsNeurons = state_.ancestorsNeurons};
    gained_ = false;
  }

  void welcome(Individual migrant) {
    state_.record = std::max(state_.record, migrant.merit());
    admit(std::move(migrant));
  }

  const Individual& select() {
    pool_.resize(population().size());
    std::iota(pool_.begin(), pool_.end(), 0);
    const size_t objectives = population().front().errors.size();
    order_.resize(objectives);
    std::iota(order_.begin(), order_.end(), 0);
    for (size_t left = objectives; left > 0 && pool_.size() > 1; --left) {
      std::swap(order_[left - 1], order_[random_.below(left)]);
      const uint32_t objective = order_[left - 1];
      const auto error = [&](uint32_t index) { return population()[index].errors[objective]; };
      const float bound = error(std::ranges::min(pool_, {}, error)) + settings_.tolerance;
      std::erase_if(pool_, [&](uint32_t index) { return error(index) > bound; });
    }
    return population()[random_.pick(pool_)];
  }

  uint32_t vary(const ir::Genome& parent, const BodyPlan& plan) {
    using enum Change;
    draft_.assign(parent);
    Idioms idioms(draft_, plan, epoch_.periphery(), random_);
    uint32_t changes = 0;
    do {
      Change change = random_.pick(std::array{PointMutation, PointMutation, PointMutation, GeneDeleted,
                                              GeneDeleted, GeneDeleted, ItemDeleted, ItemInserted,
                                              GeneInserted, GeneDoubled, GeneBorrowed, GeneBorrowed});
      if (random_.chance(settings_.idiomRate)) {
        change = idioms.applyAny();
      } else if (change == GeneBorrowed) {
        borrowGene();
      } else {
        mutate(draft_, change, idioms.palette(), random_);
      }
      changes |= bitOf(change);
    } while (random_.chance(0.3));
    return changes;
  }

  /// The last genes are the newest, and so the likeliest to be what sets the lender apart.
  void borrowGene() {
    if (population().empty()) return;
    const ir::Genome& lender = select().genome;
    if (!lender.empty())
      draft_.genes.emplace_back(lender[lender.size() - 1 - random_.below(random_.between(1, lender.size()))]);
  }

  /// Writes a child into the draft, and returns its parent, if it has one.
  const Individual* conceive(uint32_t& changes) {
    constexpr uint32_t kFounders = 8;
    if (state_.founders >= kFounders && !population().empty()) {
      const Individual& parent = select();
      changes = vary(parent.genome, parent.plan ? *parent.plan : parent.plan.emplace(parent.genome));
      return &parent;
    }
    changes = bitOf(Change::Founder);
    draft_.assign(epoch_.ancestor.value_or(ir::Genome()));
    if (!epoch_.ancestor) {
      Idioms(draft_, BodyPlan({}), epoch_.periphery(), random_).found();
    } else if (state_.founders > 0) {
      changes |= vary(*epoch_.ancestor, BodyPlan(*epoch_.ancestor));
    }
    ++state_.founders;
    return nullptr;
  }

  bool isWorthALife(const ir::Genome& optimised) {
    if (settings_.skipSilent && epoch_.periphery().sensors > 0 && !canPassSignal(optimised)) return false;
    if (!settings_.skipSeen) return true;
    const uint64_t hash = canonicalHash(optimised);
    const auto mark = static_cast<uint32_t>(hash >> 32);
    return std::exchange(state_.seen[hash % kSeenSlots], mark) != mark;
  }

  Trial breed() {
    for (int attempt = 1;; ++attempt) {
      const bool isAncestor = epoch_.ancestor && state_.founders == 0;
      uint32_t changes = 0;
      const Individual* parent = conceive(changes);
      if (draft_.genes.size() > geneCap()) draft_.genes.resize(geneCap());
      Individual child{draft_.toGenome()};
      const ir::Genome optimised = optimise(child.genome, ir::Observed::Behaviour);
      if (!isWorthALife(optimised) && !isAncestor && attempt < kMostAttempts) continue;
      if (parent != nullptr) child.lineage = parent->lineage;
      return {std::move(child), epoch_.assessor.compile(optimised), isAncestor ? kNoNeuronCap : neuronCap(),
              changes};
    }
  }

  /// Fills the brood with new children, as far as the epoch allows. Returns whether there is anything in it.
  bool replenish(std::vector<Trial>& brood) {
    while (epoch_.mayBreed(brood.size()) && !result_.nominates) {
      if (state_.livesWithoutGain >= patience()) {
        if (!brood.empty()) break;
        restart();
      }
      brood.push_back(breed());
    }
    return !brood.empty();
  }

  /// Growth is random, so a child lives again for as long as it passes, and a few times before it may set a
  /// record. Its errors are the means. Returns whether it lives again, and judges it if not.
  bool assess(Trial& trial, Assessment& life, size_t waiting) {
    constexpr uint32_t kLivesForRecord = 3;
    const auto ports = static_cast<float>(epoch_.periphery().sensors + epoch_.periphery().actuators);
    Individual& child = trial.child;
    const uint32_t lives = ++trial.lives;
    life.caseErrors.push_back(life.balancedError);
    life.caseErrors.push_back(static_cast<float>(life.unwired) / ports);
    child.errors.resize(life.caseErrors.size());
    for (size_t i = 0; i < child.errors.size(); ++i)
      child.errors[i] += (life.caseErrors[i] - child.errors[i]) / static_cast<float>(lives);
    child.fitness += (life.fitness - child.fitness) / lives;
    child.neurons = std::max(child.neurons, life.neurons);
    if (life.passes && child.passes + 1 == lives) ++child.passes;
    const bool livesAgain =
        child.passes == lives ? lives < state_.bar.streak : lives < kLivesForRecord && setsRecord(child);
    if (livesAgain && !result_.nominates && epoch_.mayFinishTrial(waiting)) return true;

    if (trial.neuronCap == kNoNeuronCap) state_.ancestorsNeurons = child.neurons;
    state_.livesWithoutGain += lives;
    child.lineage.extend(epoch_.descent(child.fitness, child.genome, trial.changes));
    judge(std::move(child));
    return false;
  }

  bool setsRecord(const Individual& individual) const {
    return individual.merit() > state_.record + kLeastGain;
  }

  void judge(Individual child) {
    if (child.passes >= state_.bar.streak) {
      result_.nominates = true;
      result_.best = contenderFrom(child);
      state_.bar.raise();
    }
    if (setsRecord(child)) {
      state_.record = child.merit();
      state_.livesWithoutGain = 0;
      gained_ = true;
    }
    admit(std::move(child));
  }

  /// A newcomer takes the place of one that behaves alike, which lets the population drift, unless it is only
  /// a bulkier way of doing the same.
  void admit(Individual newcomer) {
    auto place = std::ranges::find_if(
        population(), [&](const Individual& resident) { return behaveAlike(resident, newcomer); });
    if (place != population().end()) {
      const double gain = newcomer.merit() - place->merit();
      if (gain < 0 || (gain < kLeastGain && newcomer.bulk() > place->bulk() && !random_.chance(0.03))) return;
    } else if (population().size() < settings_.population) {
      place = population().emplace(place);
    } else {
      const auto draw = [&] { return population().begin() + random_.below(population().size()); };
      place = draw();
      for (int rivals = 0; rivals < 3; ++rivals)
        place = std::min(place, draw(), [](auto a, auto b) { return a->merit() < b->merit(); });
      if (place->merit() > newcomer.merit() && !leadsSomewhere(newcomer)) return;
    }
    if (settings_.pruneDead) newcomer.genome = withoutDeadCode(newcomer.genome);
    *place = std::move(newcomer);
  }

  /// Whether it is clearly better than every resident in some case.
  bool leadsSomewhere(const Individual& newcomer) {
    return std::ranges::any_of(std::views::iota(size_t{0}, newcomer.errors.size()), [&](size_t objective) {
      const float bound = newcomer.errors[objective] + settings_.tolerance;
      return std::ranges::all_of(
          population(), [&](const Individual& resident) { return resident.errors[objective] > bound; });
    });
  }

  static Contender contenderFrom(const Individual& individual) {
    return {pack(individual.genome), individual.fitness, individual.merit(), individual.lineage};
  }

  void summarise() {
    const Individual& best = *std::ranges::max_element(population(), {}, &Individual::merit);
    if (!result_.nominates) result_.best = contenderFrom(best);
    // Only news travels, so an island that has started afresh is not overrun by a neighbour's dead end.
    if (gained_) result_.emigrant = pack(best);
    for (const Individual& individual : population())
      result_.meanFitness += individual.fitness / static_cast<double>(population().size());
    result_.diversity = static_cast<double>(population().size()) / settings_.population;
  }

  Epoch& epoch_;
  const LatticeSettings& settings_;
  Random& random_;
  State state_;
  EpochResult result_;
  bool gained_ = false;
  Draft draft_;
  std::vector<uint32_t> pool_, order_;
};

}  // namespace

const IslandKind kLexicaseIsland{
    [](Epoch& epoch) { return LexicaseIsland(epoch).run(); },
    [](const EpochResult& result, const LatticeSettings& settings, const Assessor& assessor) {
      unpackSound<State>(result.state, settings, assessor);
      if (!result.emigrant.empty()) unpackSound<Individual>(result.emigrant, assessor);
    }};

}  // namespace neurula::evolve
