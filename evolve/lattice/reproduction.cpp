#include "evolve/lattice/reproduction.hpp"

#include <algorithm>
#include <utility>

#include "compiler/ir/optimise.hpp"

namespace neurula::evolve {
namespace {

size_t geneCapOf(const Problem& problem, const LatticeSettings& settings) {
  const ir::Periphery periphery = problem.criteria.periphery();
  const size_t atStart = problem.ancestors.empty()
                             ? size_t{periphery.sensors + 1} * (periphery.actuators + 3)
                             : std::ranges::max_element(problem.ancestors, {}, &ir::Genome::size)->size();
  return std::min<size_t>(ir::kMaxGenes, settings.maxGenes + atStart);
}

/// The types that founders fill a tissue with. A program may judge any shape, so it gets a few to work with.
std::vector<ir::Operand> typesToFillWith(const Evaluator& evaluator) {
  if (const PatternTask* pattern = evaluator.firstWorld().pattern()) return pattern->types();
  if (evaluator.criteria().periphery().actuators > 0) return {};
  return {ir::kStem, ir::Operand(ir::Kind::NeuronType, 0), ir::Operand(ir::Kind::NeuronType, 1)};
}

}  // namespace

Reproduction::Reproduction(const Problem& problem, const LatticeSettings& settings,
                           const Evaluator& evaluator, Memory memory, Selector select, Random& random)
    : problem_(problem),
      settings_(settings),
      evaluator_(evaluator),
      memory_(memory),
      select_(std::move(select)),
      random_(random),
      breeder_(breederOptions(), random) {}

Breeder::Options Reproduction::breederOptions() {
  return {.periphery = problem_.criteria.periphery(),
          .mostGenes = geneCapOf(problem_, settings_),
          .idiomRate = settings_.idiomRate,
          .notation = Notation(settings_.notation),
          .operations = settings_.operations,
          .hasTime = !evaluator_.isTimeless(),
          .hasInjuries = evaluator_.hasInjuries(),
          .patternTypes = typesToFillWith(evaluator_),
          .record = settings_.adaptWeights ? &memory_.operators : nullptr,
          .lender = [this] {
            const Individual* lender = select_();
            return lender == nullptr ? nullptr : &lender->genome;
          }};
}

Reproduction::Child Reproduction::next() {
  // The wiring that founders draw for a segmented tissue decides more than that of a few cells does.
  const uint32_t founders = problem_.criteria.periphery().isSegmented ? 64 : 8;
  // Breeding that keeps giving children not worth a life has to end somewhere.
  constexpr int kMostAttempts = 64;
  if (memory_.founders < problem_.ancestors.size()) {
    const ir::Genome& ancestor = problem_.ancestors[memory_.founders++];
    return {{ancestor, bitOf(Change::Founder)}, evaluator_.optimised(ancestor), nullptr, true};
  }

  for (int attempt = 1;; ++attempt) {
    const Individual* parent = memory_.founders >= founders ? select_() : nullptr;
    Offspring offspring = parent == nullptr ? found() : breedFrom(*parent);
    ir::Genome optimised = evaluator_.optimised(offspring.genome);
    if (isWorthALife(optimised) || attempt == kMostAttempts)
      return {std::move(offspring), std::move(optimised), parent};
  }
}

Offspring Reproduction::found() {
  const uint32_t number = memory_.founders++;
  if (problem_.ancestors.empty()) return breeder_.found();
  const ir::Genome& ancestor = problem_.ancestors[number % problem_.ancestors.size()];
  Offspring founder = breeder_.vary(ancestor, BodyPlan(ancestor, Notation(settings_.notation)));
  founder.changes |= bitOf(Change::Founder);
  return founder;
}

Offspring Reproduction::breedFrom(const Individual& parent) {
  if (!parent.plan) parent.plan.emplace(parent.genome, Notation(settings_.notation));
  return breeder_.vary(parent.genome, *parent.plan, evaluator_.drawMistake(parent.errors, random_));
}

bool Reproduction::isWorthALife(const ir::Genome& optimised) {
  if (settings_.skipSilent && problem_.criteria.periphery().sensors > 0 && !canPassSignal(optimised))
    return false;
  if (!settings_.skipSeen) return true;
  const uint64_t hash = canonicalHash(optimised);
  const auto mark = static_cast<uint32_t>(hash >> 32);
  return std::exchange(memory_.seen[hash % kSeenSlots], mark) != mark;
}

}  // namespace neurula::evolve
