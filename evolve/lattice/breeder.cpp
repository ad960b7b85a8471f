#include "evolve/lattice/breeder.hpp"

#include <algorithm>

namespace neurula::evolve {
namespace {

/// What an operator works with.
struct Workbench {
  EditableGenome& genome;
  Idioms& idioms;
  const Breeder::Options& options;
  Random& random;
};

/// One way to change a genome. Its weight is its chance among the operators of its table.
struct Operator {
  Change change;
  uint32_t weight;
  void (*apply)(Workbench&);
};

template <Change change>
constexpr Operator smallMutation(uint32_t weight) {
  return {change, weight,
          [](Workbench& bench) { mutate(bench.genome, change, bench.idioms.palette(), bench.random); }};
}

template <void (Idioms::*write)()>
constexpr Operator idiom(Change change, uint32_t weight) {
  return {change, weight, [](Workbench& bench) { (bench.idioms.*write)(); }};
}

/// The last genes are the newest, and so the likeliest to be what sets the lender apart.
void borrowGene(Workbench& bench) {
  const ir::Genome* lender = bench.options.lender();
  if (lender == nullptr || lender->empty()) return;
  const uint32_t fromEnd = bench.random.below(bench.random.between(1, lender->size()));
  bench.genome.genes.emplace_back((*lender)[lender->size() - 1 - fromEnd]);
}

constexpr std::array kIdioms{
    idiom<&Idioms::addResponse>(Change::Response, 4), idiom<&Idioms::addCell>(Change::Relay, 1),
    idiom<&Idioms::addWire>(Change::Wire, 1),         idiom<&Idioms::addGuard>(Change::Guard, 2),
    idiom<&Idioms::addMemory>(Change::Memory, 2),     idiom<&Idioms::changeGain>(Change::Gain, 2),
};

constexpr std::array kSmallMutations{
    smallMutation<Change::PointMutation>(3),       smallMutation<Change::GeneDeleted>(3),
    smallMutation<Change::ItemDeleted>(1),         smallMutation<Change::ItemInserted>(1),
    smallMutation<Change::GeneInserted>(1),        smallMutation<Change::GeneDoubled>(1),
    Operator{Change::GeneBorrowed, 2, borrowGene},
};

const Operator& draw(std::span<const Operator> operators, Random& random) {
  uint32_t total = 0;
  for (const Operator& each : operators) total += each.weight;
  const Operator* drawn = operators.data();
  for (uint32_t ticket = random.below(total); ticket >= drawn->weight; ++drawn) ticket -= drawn->weight;
  return *drawn;
}

}  // namespace

Offspring Breeder::found() {
  editable_.genes.clear();
  Idioms(editable_, BodyPlan({}), options_.periphery, random_).found();
  return finish(bitOf(Change::Founder));
}

Offspring Breeder::vary(const ir::Genome& parent, const BodyPlan& plan) {
  constexpr double kChanceOfAnother = 0.3;
  editable_.assign(parent);
  Idioms idioms(editable_, plan, options_.periphery, random_);
  Workbench bench{editable_, idioms, options_, random_};
  uint32_t changes = 0;
  do {
    const Operator& chosen =
        random_.chance(options_.idiomRate) ? draw(kIdioms, random_) : draw(kSmallMutations, random_);
    chosen.apply(bench);
    changes |= bitOf(chosen.change);
  } while (random_.chance(kChanceOfAnother));
  return finish(changes);
}

Offspring Breeder::finish(uint32_t changes) {
  editable_.genes.resize(std::min(editable_.genes.size(), options_.mostGenes));
  return {editable_.toGenome(), changes};
}

}  // namespace neurula::evolve
