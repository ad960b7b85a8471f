#include "toolchain/lattice/recovery.hpp"

#include <fmt/format.h>

#include "compiler/ir/optimise.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

std::string_view verdictOn(const Goal& goal, const Outcome& outcome, const Outcome& unrepaired) {
  if (goal.passes(outcome))
    return goal.passes(unrepaired) ? "so it survives by redundancy" : "so it recovers by regrowth";
  return outcome.fitness > unrepaired.fitness ? "so regrowth helps, though the task is not met"
                                              : "so regrowth does not help";
}

}  // namespace

std::vector<std::string> describeRecovery(const ir::Genome& genome, Inspection& life, uint64_t seed,
                                          const Outcome& outcome, const Engine& engine) {
  const Organism& organism = life.organism();
  const std::string toll = fmt::format(
      "From step {}, injuries removed {}, and {} grew afterwards.", organism.injuries().front().step,
      counted(organism.neuronsInjured(), "neuron"), withCommas(organism.neuronsRegrown()));
  if (outcome.scoredSteps == 0) return {toll};

  const LatticeExecutable executable(optimise(genome, ir::Observed::Behaviour), engine, life.world(), 1);
  const Outcome unrepaired =
      LatticeSimulator(asLattice(life.world()))
          .live(executable, seed, {.observed = ir::Observed::Behaviour, .blocksRegrowth = true});
  return {toll, fmt::format("With growth stopped at that step the fitness is {:.4f}, {}.", unrepaired.fitness,
                            verdictOn(life.world().goal, outcome, unrepaired))};
}

}  // namespace neurula
