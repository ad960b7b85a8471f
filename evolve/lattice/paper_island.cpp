// Astor and Adami's genetic algorithm, in epochs and with a population of fixed size.
#include <functional>
#include <set>

#include "compiler/ir/optimise.hpp"
#include "evolve/lattice/island.hpp"
#include "evolve/lattice/variation.hpp"

namespace neurula::evolve {
namespace {

/// How many substrates of each kind a random item is drawn from.
constexpr uint32_t kVariety = 3;

struct Member {
  ir::Genome genome;
  double totalFitness = 0;
  uint32_t lives = 0;
  uint32_t passes = 0;  ///< Lives in a row.
  bool knockedOut = false;
  Lineage lineage;

  double fitness() const { return knockedOut ? 0 : totalFitness / lives; }
  bool isSound(const World& world) const {
    return fits(genome, world) && lives > 0 && lives < 1U << 31 && isModest(totalFitness / lives) &&
           lineage.isSound();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genome, totalFitness, lives, passes, knockedOut, lineage);
  }
};

struct State {
  std::vector<Member> population;
  uint32_t next = 0;  ///< The member that comes up for assessment.
  Bar bar;

  bool isSound(const LatticeSettings& settings, const World& world) const {
    return next < settings.population &&
           (population.size() == settings.population || population.size() == next) && bar.isSound() &&
           std::ranges::all_of(population, [&](const Member& each) { return each.isSound(world); });
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(population, next, bar);
  }
};

/// A place in the population whose member is being assessed.
struct Trial {
  uint32_t place = 0;
  std::unique_ptr<const Executable> executable;
  std::optional<Member> newcomer;  ///< It takes the place once it has lived.
  uint32_t changes = 0;
  static constexpr uint32_t neuronCap = kNoNeuronCap;
};

/// exp(-x) for x in [0, 100], by squaring. The library's own would not give the same bits everywhere.
double decay(double x) {
  constexpr int kSquarings = 24;
  double value = 1 - x / (1 << kSquarings);
  for (int i = 0; i < kSquarings; ++i) value *= value;
  return value;
}

class PaperIsland {
 public:
  explicit PaperIsland(Epoch& epoch)
      : epoch_(epoch),
        settings_(epoch.settings),
        random_(epoch.random),
        palette_(epoch.periphery(), kVariety),
        state_(epoch.job.state.empty()
                   ? State()
                   : unpackSound<State>(epoch.job.state, epoch.settings, epoch.assessor.world())) {
    if (epoch.ancestor) palette_.addAllOf(*epoch.ancestor);
  }

  EpochResult run() && {
    for (const Bytes& migrant : epoch_.job.migrants)
      if (!population().empty())
        *std::ranges::min_element(population(), {}, &Member::fitness) =
            unpackSound<Member>(migrant, epoch_.assessor.world());
    for (std::vector<Trial> brood; replenish(brood);)
      liveBrood(brood, epoch_, std::bind_front(&PaperIsland::assess, this));
    result_.lives = epoch_.lives();
    if (!population().empty()) summarise();
    result_.state = pack(state_);
    return std::move(result_);
  }

 private:
  std::vector<Member>& population() { return state_.population; }

  /// Members come up in turn, and join the brood if they are not in it. Returns whether there is anything in
  /// it.
  bool replenish(std::vector<Trial>& brood) {
    while (epoch_.mayBreed(brood.size()) && brood.size() < settings_.population && !result_.nominates) {
      const uint32_t place = std::exchange(state_.next, (state_.next + 1) % settings_.population);
      if (std::ranges::find(brood, place, &Trial::place) != brood.end()) continue;
      const bool stays = place < population().size() && survives(population()[place]);
      brood.push_back(stays ? Trial{place, compile(population()[place])} : construct(place));
    }
    return !brood.empty();
  }

  std::unique_ptr<const Executable> compile(const Member& member) const {
    return epoch_.assessor.compile(optimise(member.genome, ir::Observed::Behaviour));
  }

  /// Returns whether the place needs another life: its member has passed, or is knocked out and replaced.
  bool assess(Trial& trial, const Assessment& life, size_t waiting) {
    if (trial.place == population().size()) population().emplace_back();
    Member& member = population()[trial.place];
    const bool isNew = trial.newcomer.has_value();
    if (isNew) member = *std::exchange(trial.newcomer, std::nullopt);
    member.totalFitness += life.fitness;
    ++member.lives;
    member.passes = life.passes ? member.passes + 1 : 0;
    member.knockedOut = life.unwired > 0 || !life.outputVaried;
    if (isNew) member.lineage.extend(epoch_.descent(member.fitness(), member.genome, trial.changes));

    if (result_.nominates) return false;
    if (member.knockedOut) {
      if (!epoch_.mayBreed(waiting)) return false;
      trial = construct(trial.place);
      return true;
    }
    if (member.passes < state_.bar.streak) return member.passes > 0 && epoch_.mayFinishTrial(waiting);
    result_.nominates = true;
    result_.best = contenderFrom(member);
    state_.bar.raise();
    return false;
  }

  /// The elite stay, and the others have a second chance that falls with their rank.
  bool survives(const Member& member) {
    if (member.knockedOut) return false;
    const auto better = std::ranges::count_if(
        population(), [&](const Member& other) { return other.fitness() > member.fitness(); });
    const auto equal = std::ranges::count(population(), member.fitness(), &Member::fitness);
    // Equals take their ranks at random. Otherwise a population of equals would all be the elite, for ever.
    const double rank = static_cast<double>(better + random_.below(equal)) /
                        static_cast<double>(std::max<size_t>(1, population().size() - 1));
    return rank < settings_.elite || random_.chance(decay(settings_.harshness * rank));
  }

  /// Null while no member has any fitness.
  const Member* spinRoulette() {
    double total = 0;
    for (const Member& member : population()) total += member.fitness();
    double left = random_.unit() * total;
    for (const Member& member : population())
      if ((left -= member.fitness()) < 0) return &member;
    return nullptr;
  }

  /// The construction tree: a random genome, a copy or a recombination, each with or without mutations.
  Trial construct(uint32_t place) {
    const Member* parent = random_.chance(settings_.randomRate) ? nullptr : spinRoulette();
    Draft draft;
    uint32_t changes = 0;
    float mutationChance = settings_.mutateCopy;
    if (parent == nullptr) {
      changes = bitOf(Change::Founder);
      mutationChance = found(draft, place);
    } else if (const Member* mate = random_.chance(settings_.recombinationRate) ? spinRoulette() : nullptr) {
      draft = crossOver(parent->genome, mate->genome, settings_.cuts, random_);
      changes = bitOf(Change::Crossover);
      mutationChance = settings_.mutateRecombination;
    } else {
      draft.assign(parent->genome);
    }
    if (random_.chance(mutationChance)) changes |= mutateAll(draft);

    Member child{.genome = draft.toGenome(), .lineage = parent == nullptr ? Lineage() : parent->lineage};
    return {place, compile(child), std::move(child), changes};
  }

  /// Writes a random genome, or the user's. Returns its chance of being mutated.
  float found(Draft& draft, uint32_t place) {
    if (epoch_.ancestor) {
      draft.assign(*epoch_.ancestor);
      return population().empty() && place == 0 ? 0 : 1;
    }
    for (uint32_t left = settings_.randomGenes; left > 0; --left)
      draft.genes.push_back(randomGene(palette_, random_));
    return settings_.mutateRandom;
  }

  uint32_t mutateAll(Draft& draft) {
    uint32_t changes = 0;
    for (Draft::Gene& gene : draft.genes) {
      for (std::vector<ir::Item>* items : {&gene.atoms, &gene.commands}) {
        for (ir::Item& item : *items) {
          if (!random_.chance(settings_.pointRate)) continue;
          mutatePoint(item, palette_, random_);
          changes |= bitOf(Change::PointMutation);
        }
      }
    }
    for (const auto& [change, rate] : {std::pair(Change::GeneInserted, settings_.insertionRate),
                                       std::pair(Change::GeneDeleted, settings_.deletionRate),
                                       std::pair(Change::GeneDoubled, settings_.doublingRate)}) {
      if (!random_.chance(rate) ||
          (change != Change::GeneDeleted && draft.genes.size() >= settings_.maxGenes))
        continue;
      mutate(draft, change, palette_, random_);
      changes |= bitOf(change);
    }
    return changes;
  }

  static Contender contenderFrom(const Member& member) {
    return {pack(member.genome), member.totalFitness / member.lives, member.fitness(), member.lineage};
  }

  void summarise() {
    const Member& best = *std::ranges::max_element(population(), {}, &Member::fitness);
    if (!result_.nominates) result_.best = contenderFrom(best);
    if (!best.knockedOut) result_.emigrant = pack(best);
    std::set<double> distinct;
    for (const Member& member : population()) {
      result_.meanFitness += member.fitness() / static_cast<double>(population().size());
      distinct.insert(member.fitness());
    }
    result_.diversity = static_cast<double>(distinct.size()) / settings_.population;
  }

  Epoch& epoch_;
  const LatticeSettings& settings_;
  Random& random_;
  Palette palette_;
  State state_;
  EpochResult result_;
};

}  // namespace

const IslandKind kPaperIsland{
    [](Epoch& epoch) { return PaperIsland(epoch).run(); },
    [](const EpochResult& result, const LatticeSettings& settings, const Assessor& assessor) {
      unpackSound<State>(result.state, settings, assessor.world());
      if (!result.emigrant.empty()) unpackSound<Member>(result.emigrant, assessor.world());
    }};

}  // namespace neurula::evolve
