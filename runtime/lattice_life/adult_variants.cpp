#include "runtime/lattice_life/adult_variants.hpp"

#include "runtime/adult/unroll.hpp"
#include "runtime/data/data_task.hpp"
#include "runtime/lattice_life/simulator.hpp"
#include "support/assert.hpp"

namespace neurula {
namespace {

/// Whether other numbers in the gene, or other activations, could change anything but activations.
bool passesNumbersOn(ir::Gene gene) {
  using enum ir::Kind;
  const auto dependsOnNumbers = [](ir::Item atom) {
    return atom.operand.is({Number, Activation, Transmitter, Receptor});
  };
  const auto changesWeights = [](ir::Item command) {
    return command.op == ir::Op::ModUp || command.op == ir::Op::ModDown;
  };
  return std::ranges::any_of(gene.commands, changesWeights) ||
         (std::ranges::any_of(gene.atoms, dependsOnNumbers) &&
          !std::ranges::all_of(gene.commands, ir::isDrive));
}

/// Gives the parameters of a circuit of `program` the values that they have in `genome`. They are a grown
/// network's first variables, so a state's number is also its parameter's.
void setParameters(adult::Circuit& circuit, const ir::Program& program, const ir::Genome& genome) {
  for (adult::Circuit::State& state : circuit.states)
    if (state.variable.kind == adult::Variable::Kind::Parameter)
      state.variable.initial = program.parameters[state.number].valueIn(genome);
}

}  // namespace

AdultVariants::AdultVariants(std::shared_ptr<const LatticeWorld> world, const Engine& engine)
    : world_(std::move(world)), engine_(engine), organism_(sharedContext(world_->tissue, world_->steps)) {
  NEURULA_ASSERT(world_->data != nullptr);
}

void AdultVariants::liveWhatFits(std::span<const ir::Genome> genomes, std::span<LifeRequest> requests,
                                 const std::atomic<bool>* stop) {
  NEURULA_ASSERT(!genomes.empty() && genomes.size() == requests.size());
  if (std::ranges::any_of(genomes.back().genes(), passesNumbersOn)) return;
  const LatticeExecutable executable(genomes.back(), engine_, *world_, 1, ir::Exposure::Numbers);
  // The position stays at the start of the rows, and rows in lanes leave the organism as it is.
  TaskPosition position;
  const auto liveOn = [&](LifeRequest& request, std::optional<adult::Circuit>& circuit) {
    const LifeOptions options{.errors = request.errors,
                              .neuronCap = request.neuronCap,
                              .position = &position,
                              .stop = stop,
                              .observed = ir::Observed::Behaviour,
                              .circuit = &circuit};
    request.outcome = Life(organism_, *world_, options, executable.circuits()).run(request.seed);
  };

  organism_.startLife(executable.program(), executable.kernel(), world_->growthSeed(requests.back().seed));
  std::optional<adult::Circuit> shared;
  liveOn(requests.back(), shared);
  for (size_t index = 0; shared && index + 1 < genomes.size(); ++index) {
    setParameters(*shared, executable.program(), genomes[index]);
    std::optional<adult::Circuit> own = unroll(
        *shared, world_->data->hold(), world_->tissue.chemistry.threshold, adult::FirstActivations::Any);
    if (own) liveOn(requests[index], own);
  }
}

}  // namespace neurula
