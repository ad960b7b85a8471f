// Hands an organism whose wiring is final to the adult compiler, and lives the rest of its life as a circuit.
#include "runtime/adult/specialise.hpp"
#include "runtime/lattice/organism.hpp"
#include "support/assert.hpp"

namespace neurula {
namespace {

using adult::GrownNetwork;
using adult::Variable;
using ir::Program;

/// Beyond this many neurons the tissue's vectors are faster than a circuit.
constexpr uint32_t kMostNeuronsCompiled = 256;

}  // namespace

bool Organism::compile() {
  std::optional<adult::Circuit> made = circuit(compilation_.observed);
  if (made) adopt(std::move(*made));
  return made.has_value();
}

// Nothing can know beforehand when growth will end, or how long a closed loop will last. Waiting for as long
// as an attempt takes, and then ever longer, keeps the attempts to a small share of the life.
void Organism::considerCompiling() {
  const uint64_t lived = age() - startAge_;
  const uint64_t cost = compilingCostInSteps(neurons());
  nextAttempt_ = age() + std::max(cost / 4, lived / 16);
  if (genes_ != nullptr || lived + 2 * cost > context_->lifetime()) {
    nextAttempt_ = kNever;
    return;
  }
  if (lived < cost || neurons() > kMostNeuronsCompiled) return;
  const std::optional<GrownNetwork> network = grownNetwork();
  if (!network) return;
  nextAttempt_ = age() + lived;
  std::optional<adult::Circuit> made = specialise(*network, compilation_.observed);
  if (made && isFasterThanTissue(*made)) adopt(std::move(*made));
}

bool Organism::isFasterThanTissue(const adult::Circuit& made) const {
  // Rough times of a step in nanoseconds, when interpreted. They choose nothing that changes a result.
  const auto instructions = static_cast<double>(program_->kernel.instructions.size());
  const double inTissue =
      40 + instructions * (1 + 0.03 * cells_.lanes().size()) + 0.3 * static_cast<double>(synapses());
  const bool runsInLanes = compilation_.inputsAreKnown && !made.readsReward();
  return static_cast<double>(made.nodes.size()) * (runsInLanes ? 0.3 : 1.2) < inTissue;
}

std::optional<adult::Circuit> Organism::circuit(ir::Observed observed) {
  takeFieldsFromCircuit();
  takeVariablesFromCircuit();
  const std::optional<GrownNetwork> network = grownNetwork();
  return network ? specialise(*network, observed) : std::nullopt;
}

std::optional<GrownNetwork> Organism::grownNetwork() {
  const Tissue& tissue = context_->tissue();
  const bool awaitsInjury = !injuries().empty() && injuries().back().step >= age();
  const bool awaitsAdulthood = adultAt_ && !isAdult();
  if (awaitsInjury || awaitsAdulthood || !adult::isSmallEnough(*program_, neurons(), synapses()) ||
      !fields_.readTypeProteinsAreFinal(cells_))
    return std::nullopt;

  GrownNetwork network{*program_, tissue.chemistry, context_->medium(), cells_.roles()};
  network.fields.resize(program_->fields.size());
  network.cells.reserve(cells_.firstNeuron() + neurons());
  for (CellId id = 0; id < cells_.firstNeuron(); ++id)
    network.cells.push_back({id, typeOf(id), cells_[id].site});
  for (const CellId id : cells_.livingNeurons()) {
    network.cells.push_back({id, typeOf(id), cells_[id].site});
    if (!isAdult() && !forbidGrowth(network.cells.back(), network.fields)) return std::nullopt;
  }
  for (uint32_t index = 0; index < program_->fields.size(); ++index) {
    const Program::Field& field = program_->fields[index];
    if (field.level != ir::kNoRow || field.substrate.is(ir::Kind::ExternalProtein))
      network.fields[index].levels = fields_.levels(index);
  }
  const auto indexOf = [&](CellId id) {
    return std::ranges::lower_bound(network.cells, id, {}, &GrownNetwork::Cell::id) - network.cells.begin();
  };
  for (const Synapses::Synapse& synapse : synapses_.list())
    network.cells[indexOf(synapse.to)].sources.push_back(indexOf(synapse.from));
  listVariables(network);
  return network;
}

bool Organism::forbidGrowth(GrownNetwork::Cell& neuron, std::span<GrownNetwork::Field> fields) {
  const uint32_t lane = cells_[neuron.id].lane;
  for (const Program::Chance& fate : program_->fates) neuron.forbidden.push_back(&fate);
  if (shortcuts_.canDivide() && cells_.room()[lane] > 0)
    for (const Program::Chance& birth : program_->births) neuron.forbidden.push_back(&birth);

  for (uint32_t kind = 0; kind < program_->cones.size(); ++kind) {
    if (cones_.isSpent(kind, lane)) continue;
    const Program::Chance& command = program_->cones[kind];
    const std::optional<Site> underWay = cones_.position(kind, lane);
    const Site* uphill = fields_.restingUphill(command.target);
    const auto makesSynapseFrom = [&](Site site, uint32_t movesMade) {
      const Site end = Cones::destination(uphill, site, command.command.range - movesMade);
      return synapses_.wouldBeNew(
          rules::Connection::ofCone(command.command.op == ir::Op::Gdr, neuron.id, cells_.occupant(end)));
    };
    if (underWay && (uphill == nullptr || makesSynapseFrom(*underWay, cones_.moves(kind, lane))))
      return false;
    const bool isHarmless = uphill != nullptr && !makesSynapseFrom(neuron.site, 0);
    if (!isHarmless) neuron.forbidden.push_back(&command);
    fields[command.target].mustRest |= isHarmless || underWay;
  }
  return true;
}

void Organism::listVariables(GrownNetwork& network) {
  for (uint32_t index = 0; index < program_->transmitters.size(); ++index)
    if (program_->transmitters[index].change != ir::kNoRow) network.plasticTransmitters.push_back(index);
  variableStorage_.clear();
  for (const Program::Parameter& parameter : program_->parameters) {
    network.variables.push_back({.kind = Variable::Kind::Parameter, .initial = *rows_[parameter.row]});
    variableStorage_.push_back(rows_[parameter.row]);
  }
  for (GrownNetwork::Cell& cell : network.cells | std::views::drop(cells_.firstNeuron())) {
    const auto add = [&](float* storage, Variable::Kind kind, ir::Operand substrate = {}, CellId source = 0) {
      network.variables.push_back({kind, cell.id, cell.type, substrate, source, *storage});
      variableStorage_.push_back(storage);
    };
    const uint32_t lane = cells_[cell.id].lane;
    cell.firstVariable = network.variables.size();
    add(cells_.activation() + lane, Variable::Kind::Activation);
    add(cells_.transmitter() + lane, Variable::Kind::Transmitter);
    for (uint32_t index = 0; index < program_->proteins.size(); ++index)
      add(cells_.protein(index) + lane, Variable::Kind::Protein, program_->proteins[index].substrate);
    for (const uint32_t source : cell.sources) {
      const CellId from = network.cells[source].id;
      for (const uint32_t index : network.plasticTransmitters)
        add(synapses_.weight(from, cell.id, index), Variable::Kind::Weight,
            program_->transmitters[index].substrate, from);
    }
  }
}

void Organism::adopt(adult::Circuit made) {
  NEURULA_ASSERT(genes_ == nullptr);
  compiled_.emplace(std::move(made), backend());
}

void Organism::stepCircuit(std::span<const float> inputs, float reward) {
  finishCircuitSteps(1, inputs, reward, compiled_->step(inputs, reward));
}

void Organism::follow(const adult::InputScript& script, std::span<float> outputs) {
  NEURULA_ASSERT(canFollowScript() && script.steps() > 0);
  compiled_->follow(script, outputs);
  finishCircuitSteps(script.steps(), std::span(script.inputs).last(context_->tissue().sensors), 0,
                     outputs.last(context_->tissue().actuators));
}

inline void Organism::finishCircuitSteps(uint32_t steps, std::span<const float> inputs, float reward,
                                         std::span<const float> outputs) {
  setSensors(inputs, reward);
  float* actuator = cells_.activation() + cells_.actuatorLanes().begin;
  for (size_t index = 0; index < outputs.size(); ++index) actuator[index] = outputs[index];
  fields_.diffuse(steps);
  rngKey_.step += steps;
}

void Organism::takeVariablesFromCircuit() const {
  if (!compiled_) return;
  const std::vector<adult::Circuit::State>& states = compiled_->circuit().states;
  for (size_t index = 0; index < states.size(); ++index)
    *variableStorage_[states[index].number] = compiled_->state().state(index);
}

void Organism::takeFieldsFromCircuit() {
  if (!compiled_) return;
  const std::vector<adult::Circuit::Field>& fields = compiled_->circuit().fields;
  for (size_t index = 0; index < fields.size(); ++index)
    fields_.overwrite(fields[index].number, compiled_->state().levels(index));
}

}  // namespace neurula
