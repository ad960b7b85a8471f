#include "runtime/lattice_life/adult_variants.hpp"

#include "runtime/lattice_life/simulator.hpp"
#include "support/assert.hpp"

namespace neurula {
namespace {

/// Gives the parameters of a circuit of `program` the values that they have in `genome`.
void setParameters(adult::Circuit& circuit, const ir::Program& program, const ir::Genome& genome) {
  for (adult::Circuit::State& state : circuit.states)
    if (state.variable.kind == adult::Variable::Kind::Parameter)
      state.variable.initial = program.parameters[state.number].valueIn(genome);
}

}  // namespace

AdultVariants::AdultVariants(std::shared_ptr<const LatticeWorld> world, const Engine& engine)
    : world_(std::move(world)), engine_(engine), organism_(sharedContext(world_->tissue, world_->steps)) {
  NEURULA_ASSERT(world_->trials() > 0);
}

bool AdultVariants::live(std::span<const ir::Genome> genomes, std::span<LifeRequest> requests,
                         const std::atomic<bool>* stop) {
  NEURULA_ASSERT(!genomes.empty() && genomes.size() == requests.size());
  const LatticeExecutable executable(genomes.back(), engine_, *world_, 1, ir::Exposure::Numbers);
  std::optional<adult::Circuit> circuit;
  // The position stays at the start of the trials, and trials in lanes leave the organism as it is.
  TaskPosition position;
  const auto liveOn = [&](LifeRequest& request) {
    const LifeOptions options{.errors = request.errors,
                              .neuronCap = request.neuronCap,
                              .position = &position,
                              .stop = stop,
                              .observed = ir::Observed::Behaviour,
                              .circuit = &circuit};
    request.outcome = Life(organism_, *world_, options, executable.circuits()).run(request.seed);
  };

  organism_.startLife(executable.program(), executable.kernel(), world_->growthSeed(requests.back().seed));
  liveOn(requests.back());
  if (!circuit || !adult::AdultLanes::fits(*circuit)) return false;
  for (size_t index = 0; index + 1 < genomes.size(); ++index) {
    setParameters(*circuit, executable.program(), genomes[index]);
    liveOn(requests[index]);
  }
  return true;
}

}  // namespace neurula
