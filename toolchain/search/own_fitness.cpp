#include "toolchain/search/own_fitness.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/error.hpp"
#include "toolchain/measure/score.hpp"

namespace neurula {
namespace {

/// A search keeps fitness as floats, and this leaves room for their differences and multiples.
constexpr double kLargestFitness = 1e30;

Outcome liveAndJudge(const OwnFitness& fitness, const ir::Genome& genome, const LatticeWorld& world,
                     const LifeRequest& request, const std::atomic<bool>* stop) {
  auto life = std::make_unique<SteppedLife>(genome, world, request.seed);
  std::optional<OutputRecord> record;
  if (const size_t situations = situationsWithOutputs(world))
    record.emplace(world.tissue.actuators, situations);
  Outcome outcome =
      life->live(world, request.seed,
                 {.neuronCap = request.neuronCap, .stop = stop, .record = record ? &*record : nullptr});
  if (outcome.neurons > request.neuronCap || (stop != nullptr && *stop)) return outcome;

  const std::span<const float> outputs = record ? record->all() : life->organism().outputs();
  outcome.fitness = fitness.of({genome, world, std::move(life), outcome, {outputs.begin(), outputs.end()}});
  if (!(std::fabs(outcome.fitness) <= kLargestFitness))
    throw Error(fmt::format("the fitness function gave {}", outcome.fitness),
                fmt::format("give an organism that failed a low fitness, of at least {}", -kLargestFitness));
  return outcome;
}

}  // namespace

std::shared_ptr<const World> judgedBy(const OwnFitness& fitness, const World& world) {
  if (world.goal.isDataSet)
    throw Error("a data set has its own fitness, which keeps its rows apart", "give the rows as a table");
  if (fitness.goal && !std::isfinite(*fitness.goal))
    throw Error(fmt::format("the goal cannot be {}", *fitness.goal));
  const std::shared_ptr<const LatticeWorld> lattice = asLattice(world, "a fitness of one's own");
  // The judge holds the tissue's context, which each life would otherwise work out again.
  const auto judge = [fitness, context = sharedContext(lattice->tissue, TissueContext::kEndless)](
                         const auto&... life) { return liveAndJudge(fitness, life...); };
  return std::make_shared<evolve::JudgedWorld>(lattice, judge, fitness.goal);
}

}  // namespace neurula
