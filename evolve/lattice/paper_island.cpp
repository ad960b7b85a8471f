// Astor and Adami's genetic algorithm, in epochs and with a population of fixed size.
#include <functional>
#include <set>

#include "evolve/lattice/island.hpp"
#include "evolve/variation/variation.hpp"
#include "support/sample.hpp"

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

  double fitness() const { return totalFitness / lives; }
  /// One that is knocked out ranks below all others.
  double rank() const { return knockedOut ? std::numeric_limits<double>::lowest() : fitness(); }
  bool isValid(const Criteria& criteria) const {
    return criteria.admits(genome) && lives > 0 && lives < 1U << 31 &&
           isPlausibleScore(totalFitness / lives) && lineage.isValid();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genome, totalFitness, lives, passes, knockedOut, lineage);
  }
};

struct State {
  std::vector<Member> population;
  uint32_t next = 0;  ///< The member that comes up for assessment.
  NominationBar bar;

  bool isValid(const LatticeSettings& settings, const Criteria& criteria) const {
    return next < settings.population &&
           (population.size() == settings.population || population.size() == next) && bar.isValid() &&
           std::ranges::all_of(population, [&](const Member& each) { return each.isValid(criteria); });
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(population, next, bar);
  }
};

/// A place in the population whose member is being assessed.
struct PlaceOnTrial {
  uint32_t place = 0;
  Evaluator::Compiled compiled;
  std::optional<Member> newcomer;  ///< It takes the place once it has lived.
  uint32_t changes = 0;
  static constexpr uint32_t neuronCap = kNoNeuronCap;

  static bool isInEarnest() { return true; }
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
        palette_(epoch.problem.criteria.periphery(), kVariety),
        state_(epoch.job.state.empty()
                   ? State()
                   : unpackValid<State>(epoch.job.state, epoch.settings, epoch.problem.criteria)) {
    for (const ir::Genome& ancestor : epoch.problem.ancestors) palette_.addAllOf(ancestor);
  }

  EpochResult run() && {
    for (const Bytes& migrant : epoch_.job.migrants)
      if (!population().empty())
        *std::ranges::min_element(population(), {}, &Member::rank) =
            unpackValid<Member>(migrant, epoch_.problem.criteria);
    for (std::vector<PlaceOnTrial> brood; replenish(brood);)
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
  bool replenish(std::vector<PlaceOnTrial>& brood) {
    while (epoch_.mayBreed(brood.size()) && brood.size() < settings_.population && !result_.nominates) {
      const uint32_t place = std::exchange(state_.next, (state_.next + 1) % settings_.population);
      if (std::ranges::find(brood, place, &PlaceOnTrial::place) != brood.end()) continue;
      const bool stays = place < population().size() && survives(population()[place]);
      brood.push_back(stays ? PlaceOnTrial{place, epoch_.evaluator.compile(population()[place].genome)}
                            : construct(place));
    }
    return !brood.empty();
  }

  /// Returns whether the place needs another life: its member has passed, or is knocked out and replaced.
  bool assess(PlaceOnTrial& trial, const Assessment& life, size_t waiting) {
    if (trial.place == population().size()) population().emplace_back();
    Member& member = population()[trial.place];
    const bool isNew = trial.newcomer.has_value();
    if (isNew) member = *std::exchange(trial.newcomer, std::nullopt);
    const double before = member.lives == 0 ? 0 : member.fitness();
    member.totalFitness += life.fitness;
    if (member.lives++ > 0) noise_.add(life.fitness - before);
    member.passes = life.surplus >= 0 ? member.passes + 1 : 0;
    member.knockedOut = life.errors.unwired > 0 || !life.outputVaried;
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
        population(), [&](const Member& other) { return other.rank() > member.rank(); });
    const auto equal = std::ranges::count(population(), member.rank(), &Member::rank);
    // Equals take their ranks at random. Otherwise a population of equals would all be the elite, for ever.
    const double rank = static_cast<double>(better + random_.below(equal)) /
                        static_cast<double>(std::max<size_t>(1, population().size() - 1));
    return rank < settings_.elite || random_.chance(decay(settings_.harshness * rank));
  }

  /// Null while no member has any weight. Where fitness can be negative, weights count from the lowest.
  const Member* spinRoulette() {
    double floor = 0;
    for (const Member& member : population())
      floor = std::min(floor, member.knockedOut ? 0 : member.fitness());
    const auto weightOf = [&](const Member& member) {
      return member.knockedOut ? 0 : member.fitness() - floor;
    };
    double total = 0;
    for (const Member& member : population()) total += weightOf(member);
    double left = random_.unit() * total;
    for (const Member& member : population())
      if ((left -= weightOf(member)) < 0) return &member;
    return nullptr;
  }

  /// The construction tree: a random genome, a copy or a recombination, each with or without mutations.
  PlaceOnTrial construct(uint32_t place) {
    const bool awaitsAncestor = place >= population().size() && place < epoch_.problem.ancestors.size();
    const Member* parent = random_.chance(settings_.randomRate) || awaitsAncestor ? nullptr : spinRoulette();
    EditableGenome editable;
    uint32_t changes = 0;
    float mutationChance = settings_.mutateCopy;
    if (parent == nullptr) {
      changes = bitOf(Change::Founder);
      mutationChance = found(editable, place);
      if (awaitsAncestor) mutationChance = 0;
    } else if (const Member* mate = random_.chance(settings_.recombinationRate) ? spinRoulette() : nullptr) {
      editable = crossOver(parent->genome, mate->genome, settings_.cuts, random_);
      changes = bitOf(Change::Crossover);
      mutationChance = settings_.mutateRecombination;
    } else {
      editable.assign(parent->genome);
    }
    if (random_.chance(mutationChance)) changes |= mutateAll(editable);
    settings_.operations.conform(editable);

    Member child{.genome = editable.toGenome(), .lineage = parent == nullptr ? Lineage() : parent->lineage};
    return {place, epoch_.evaluator.compile(child.genome), std::move(child), changes};
  }

  /// Writes a random genome, or one of the user's. Returns its chance of being mutated.
  float found(EditableGenome& editable, uint32_t place) {
    if (const std::vector<ir::Genome>& ancestors = epoch_.problem.ancestors; !ancestors.empty()) {
      // Islands take turns, so that together they have room for more ancestors than one has.
      editable.assign(
          ancestors[(size_t{epoch_.job.island} * settings_.population + place) % ancestors.size()]);
      return 1;
    }
    for (uint32_t left = settings_.randomGenes; left > 0; --left)
      editable.genes.push_back(randomGene(palette_, random_));
    return settings_.mutateRandom;
  }

  uint32_t mutateAll(EditableGenome& editable) {
    uint32_t changes = 0;
    for (EditableGenome::Gene& gene : editable.genes) {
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
          (change != Change::GeneDeleted && editable.genes.size() >= settings_.maxGenes))
        continue;
      mutate(editable, change, palette_, random_);
      changes |= bitOf(change);
    }
    return changes;
  }

  Contender contenderFrom(const Member& member) const {
    return {pack(member.genome), member.fitness(), member.fitness(), noise_.deviation(), member.lineage};
  }

  void summarise() {
    const Member& best = *std::ranges::max_element(population(), {}, &Member::rank);
    if (!result_.nominates) result_.best = contenderFrom(best);
    if (!best.knockedOut) result_.emigrant = pack(best);
    std::set<double> distinct;
    for (const Member& member : population()) {
      result_.meanFitness += member.fitness() / static_cast<double>(population().size());
      distinct.insert(member.rank());
    }
    result_.diversity = static_cast<double>(distinct.size()) / settings_.population;
  }

  Epoch& epoch_;
  const LatticeSettings& settings_;
  Random& random_;
  Palette palette_;
  State state_;
  EpochResult result_;
  Sample noise_;  ///< How far repeated lives in this epoch were from their members' means.
};

}  // namespace

std::vector<Bytes> paperGenotypes(const Bytes& state, bool /*isOfVersion1*/) {
  std::vector<Member> members = unpack<State>(state).population;
  requireValid(std::ranges::all_of(members, [](const Member& each) { return !std::isnan(each.rank()); }));
  std::ranges::stable_sort(members, std::greater(), &Member::rank);
  std::vector<Bytes> genotypes(members.size());
  std::ranges::transform(members, genotypes.begin(), [](const Member& each) { return pack(each.genome); });
  return genotypes;
}

const IslandMethod kPaperIsland{
    LatticeSettings::paperTable, [](Epoch& epoch) { return PaperIsland(epoch).run(); },
    [](const EpochResult& result, const LatticeSettings& settings, const Evaluator& evaluator) {
      unpackValid<State>(result.state, settings, evaluator.criteria());
      if (!result.emigrant.empty()) unpackValid<Member>(result.emigrant, evaluator.criteria());
    },
    [](const Bytes& state) { return state; }};

}  // namespace neurula::evolve
