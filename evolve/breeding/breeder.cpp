#include "evolve/breeding/breeder.hpp"

#include "evolve/breeding/tissue_idioms.hpp"

#include <algorithm>

namespace neurula::evolve {
namespace {

/// What an operator works with.
struct Workbench {
  EditableGenome& genome;
  Idioms& idioms;
  TissueIdioms& tissueIdioms;
  const Breeder::Options& options;
  const std::optional<Mistake>& mistake;
  Random& random;
};

using Condition = bool (*)(const Workbench&);

bool always(const Workbench& /*bench*/) { return true; }
bool isFull(const Workbench& bench) { return bench.options.notation == Notation::Full; }
/// Whether the network is one of a few cells, which differ by their types.
bool hasFewCells(const Workbench& bench) { return !bench.options.periphery.isToBeFilled; }
bool computesByGains(const Workbench& bench) { return hasFewCells(bench) && isFull(bench); }
bool hasOutputs(const Workbench& bench) { return bench.options.periphery.actuators > 0; }
bool remembers(const Workbench& bench) { return hasFewCells(bench) && bench.options.hasTime; }
bool hasMistake(const Workbench& bench) { return computesByGains(bench) && bench.mistake.has_value(); }
bool isSegmented(const Workbench& bench) { return bench.options.periphery.isSegmented; }
bool isPattern(const Workbench& bench) { return !bench.options.patternTypes.empty(); }
bool isInjured(const Workbench& bench) { return hasFewCells(bench) && bench.options.hasInjuries; }

/// One way to change a genome. Its weight is its chance among the operators of its table that apply, until
/// there is a record of its success.
struct Operator {
  Change change;
  uint32_t weight;
  void (*apply)(Workbench&);
  Condition applies = always;
};

template <Change change>
constexpr Operator smallMutation(uint32_t weight) {
  return {change, weight,
          [](Workbench& bench) { mutate(bench.genome, change, bench.idioms.palette(), bench.random); }};
}

template <void (Idioms::*write)()>
constexpr Operator idiom(Change change, uint32_t weight, Condition applies) {
  return {change, weight, [](Workbench& bench) { (bench.idioms.*write)(); }, applies};
}

template <void (TissueIdioms::*write)()>
constexpr Operator tissueIdiom(Change change, uint32_t weight, Condition applies) {
  return {change, weight, [](Workbench& bench) { (bench.tissueIdioms.*write)(); }, applies};
}

/// The last genes are the newest, and so the likeliest to be what sets the lender apart.
void borrowGene(Workbench& bench) {
  const ir::Genome* lender = bench.options.lender();
  if (lender == nullptr || lender->empty()) return;
  const uint32_t fromEnd = bench.random.below(bench.random.between(1, lender->size()));
  bench.genome.genes.emplace_back((*lender)[lender->size() - 1 - fromEnd]);
}

void correct(Workbench& bench) { bench.idioms.addCorrection(bench.mistake.value()); }

constexpr std::array kIdioms{
    idiom<&Idioms::changeGain>(Change::Gain, 2, always),
    idiom<&Idioms::addResponse>(Change::Response, 4, hasOutputs),
    idiom<&Idioms::addVariant>(Change::Variant, 2, hasOutputs),
    idiom<&Idioms::addGuard>(Change::Guard, 2, hasOutputs),
    idiom<&Idioms::addCell>(Change::Relay, 1, hasFewCells),
    idiom<&Idioms::addWire>(Change::Wire, 1, hasFewCells),
    idiom<&Idioms::addMemory>(Change::Memory, 2, remembers),
    idiom<&Idioms::addCount>(Change::Count, 1, computesByGains),
    idiom<&Idioms::addBump>(Change::Bump, 1, computesByGains),
    Operator{Change::Correction, 2, correct, hasMistake},
    tissueIdiom<&TissueIdioms::addFieldWire>(Change::FieldWire, 2, isSegmented),
    tissueIdiom<&TissueIdioms::addMark>(Change::Mark, 2, isSegmented),
    tissueIdiom<&TissueIdioms::splitRegion>(Change::Region, 2, isPattern),
    tissueIdiom<&TissueIdioms::addDivision>(Change::Division, 1, isInjured),
};

constexpr std::array kSmallMutations{
    smallMutation<Change::PointMutation>(3),       smallMutation<Change::GeneDeleted>(3),
    smallMutation<Change::ItemDeleted>(1),         smallMutation<Change::ItemInserted>(1),
    smallMutation<Change::GeneInserted>(1),        smallMutation<Change::GeneDoubled>(1),
    Operator{Change::GeneBorrowed, 2, borrowGene},
};

const Operator& draw(std::span<const Operator> operators, const Workbench& bench) {
  const Breeder::Options& options = bench.options;
  const auto weightOf = [&](const Operator& each) {
    if (!each.applies(bench)) return 0.0F;
    return static_cast<float>(each.weight) *
           (options.record == nullptr ? 1 : options.record->factorOf(each.change));
  };
  float ticket = 0;
  for (const Operator& each : operators) ticket += weightOf(each);
  ticket *= bench.random.unit();
  for (const Operator& each : operators)
    if ((ticket -= weightOf(each)) < 0) return each;
  return operators.front();
}

}  // namespace

Offspring Breeder::found() {
  editable_.genes.clear();
  const BodyPlan empty({}, options_.notation);
  if (!options_.periphery.isToBeFilled) {
    Idioms(editable_, empty, options_.periphery, random_).found();
  } else {
    TissueIdioms(editable_, empty, options_.periphery, options_.patternTypes, random_).found();
    const BodyPlan plan(editable_.toGenome(), options_.notation);
    if (options_.periphery.actuators > 0) Idioms(editable_, plan, options_.periphery, random_).addResponse();
  }
  return finish(bitOf(Change::Founder), options_.mostGenes);
}

Offspring Breeder::vary(const ir::Genome& parent, const BodyPlan& plan,
                        const std::optional<Mistake>& mistake) {
  constexpr double kChanceOfAnother = 0.3;
  editable_.assign(parent);
  Idioms idioms(editable_, plan, options_.periphery, random_);
  TissueIdioms tissueIdioms(editable_, plan, options_.periphery, options_.patternTypes, random_);
  Workbench bench{editable_, idioms, tissueIdioms, options_, mistake, random_};
  uint32_t changes = 0;
  do {
    const Operator& chosen = draw(
        random_.chance(options_.idiomRate) ? std::span<const Operator>(kIdioms) : kSmallMutations, bench);
    chosen.apply(bench);
    changes |= bitOf(chosen.change);
  } while (random_.chance(kChanceOfAnother));
  return finish(changes, std::max<size_t>(options_.mostGenes, parent.size()));
}

Offspring Breeder::finish(uint32_t changes, size_t mostGenes) {
  options_.operations.conform(editable_);
  std::erase_if(editable_.genes, [](const EditableGenome::Gene& gene) { return gene.commands.empty(); });
  // The newest genes are last, and dropping those would end all change in a genome that is full.
  while (editable_.genes.size() > mostGenes)
    editable_.genes.erase(editable_.genes.begin() + random_.below(editable_.genes.size()));
  return {editable_.toGenome(), changes};
}

}  // namespace neurula::evolve
