#include "runtime/adult/specialise.hpp"

#include <algorithm>
#include <utility>

#include "runtime/adult/folding.hpp"
#include "runtime/tissue/rules.hpp"

namespace neurula::adult {
namespace {

using ir::Program;

constexpr uint64_t kMostOperations = uint64_t{1} << 20;

/// Builds a step on the assumption that every variable and field keeps its present value. Whichever does not
/// is marked as varying, and the step is built again, until the assumption holds for all the others. By
/// induction those are then constant for ever.
class Specialiser {
 public:
  explicit Specialiser(const GrownNetwork& network)
      : network_(network),
        program_(network.program),
        machine_(table_, network.chemistry.threshold),
        variableVaries_(network.variables.size()),
        fieldVaries_(network.fields.size()),
        weightSlots_(program_.transmitters.size(), Program::kAbsent),
        rows_(program_.kernel.rows) {
    for (uint32_t slot = 0; slot < network.plasticTransmitters.size(); ++slot)
      weightSlots_[network.plasticTransmitters[slot]] = slot;
    for (const auto& [row, value] : program_.kernel.constants) rows_[row] = Value::of(value);
    for (const auto& [row, value] : constantsOf(network.chemistry)) rows_[row] = Value::of(value);
    rows_[Program::kNeuronRow] = Value::of(1);
    // With other parameters, even an activation that never changes again could have come to another level.
    for (size_t index = 0; !program_.parameters.empty() && index < variableVaries_.size(); ++index) {
      const Variable::Kind kind = network.variables[index].kind;
      variableVaries_[index] = kind == Variable::Kind::Parameter || kind == Variable::Kind::Activation;
    }
  }

  std::optional<Circuit> run() && {
    // Each pass follows a change through one more neuron or protein, so a long chain is cut short.
    constexpr int kMostPasses = 16;
    for (int pass = 1;; ++pass) {
      if (!buildStep()) return std::nullopt;
      const bool anyNewVariable = markVaryingVariables();
      if (!markVaryingFields(pass == 1) && !anyNewVariable) break;
      if (pass == kMostPasses) markAllAsVarying();
    }
    for (size_t index = 0; index < fieldVaries_.size(); ++index)
      if (fieldVaries_[index] && network_.fields[index].mustRest) return std::nullopt;
    return std::move(*this).finish();
  }

 private:
  using Cell = GrownNetwork::Cell;

  // Offsets from a neuron's first variable.
  static constexpr uint32_t kActivation = 0, kTransmitter = 1, kFirstProtein = 2;

  bool buildStep() {
    startStep();
    for (const Cell& cell : network_.cells) {
      if (network_.roles.isActuator(cell.id)) buildActuator(cell);
      if (!network_.roles.isNeuron(cell.id)) continue;
      readSurroundings(cell);
      transmit(cell);
      runGenes();
      if (table_.nodes().size() > Circuit::kMostNodes || mayExpressForbidden(cell)) return false;
      takeResults(cell);
      learn(cell);
    }
    return true;
  }

  void startStep() {
    table_.clear();
    circuit_.inputs.resize(network_.roles.firstActuator + 1);
    for (Value& input : circuit_.inputs) input = table_.addGiven({});
    circuit_.outputs.clear();
    circuit_.fields.resize(program_.fields.size());
    for (Circuit::Field& field : circuit_.fields) {
      field.readings.clear();
      field.deposits.clear();
    }
    now_.clear();
    for (size_t index = 0; index < network_.variables.size(); ++index) {
      const Variable& variable = network_.variables[index];
      now_.push_back(variableVaries_[index] ? table_.addGiven(boundsOf(variable))
                                            : Value::of(variable.initial));
    }
    next_ = now_;
    for (size_t index = 0; index < program_.parameters.size(); ++index)
      rows_[program_.parameters[index].row] = now_[index];
  }

  Bounds boundsOf(const Variable& variable) const {
    switch (variable.kind) {
      case Variable::Kind::Activation:
      case Variable::Kind::Protein: break;
      case Variable::Kind::Transmitter:
        return {0, static_cast<float>(program_.transmitters.size() - 1), true};
      case Variable::Kind::Weight: return {0, std::max(network_.chemistry.maxWeight, variable.initial), true};
      case Variable::Kind::Parameter: return {0, ir::kMaxGain, false};
    }
    return {0, 1, true};
  }

  Value activationOf(const Cell& cell) const {
    if (network_.roles.isNeuron(cell.id)) return now_[cell.firstVariable + kActivation];
    return circuit_.inputs[std::min(cell.id, network_.roles.firstActuator)];
  }

  Value transmitterOf(const Cell& cell) const {
    return network_.roles.isNeuron(cell.id) ? now_[cell.firstVariable + kTransmitter] : Value::of(0);
  }

  /// The cell's activation where it sends this transmitter, and otherwise 0.
  Value signalOf(const Cell& cell, uint32_t transmitter) const {
    const Value difference =
        machine_.subtract(transmitterOf(cell), Value::of(static_cast<float>(transmitter)));
    return machine_.ifZero(difference, activationOf(cell), Value::of(0));
  }

  uint32_t weightNumber(const Cell& neuron, size_t synapse, uint32_t slot) const {
    return neuron.firstVariable + kFirstProtein + program_.proteins.size() +
           synapse * network_.plasticTransmitters.size() + slot;
  }

  void buildActuator(const Cell& actuator) {
    Value sum;
    for (const uint32_t source : actuator.sources)
      sum = machine_.add(sum, activationOf(network_.cells[source]));
    circuit_.outputs.push_back(machine_.min(sum, Value::of(1)));
  }

  void readSurroundings(const Cell& neuron) {
    rows_[Program::kActivationRow] = activationOf(neuron);
    rows_[Program::kTransmitterRow] = transmitterOf(neuron);
    for (size_t index = 0; index < program_.proteins.size(); ++index)
      rows_[program_.proteins[index].level] = now_[neuron.firstVariable + kFirstProtein + index];
    for (const Program::NeuronType& type : program_.types)
      if (type.membership != ir::kNoRow)
        rows_[type.membership] = Value::of(type.substrate == neuron.type ? 1 : 0);
    for (size_t index = 0; index < program_.fields.size(); ++index) {
      const ir::Row row = program_.fields[index].level;
      if (row == ir::kNoRow) continue;
      rows_[row] = Value::of(network_.fields[index].levels[neuron.site]);
      if (!fieldVaries_[index]) continue;
      rows_[row] = table_.addGiven({0, 1, true});
      circuit_.fields[index].readings.push_back({neuron.site, rows_[row]});
    }
  }

  // A source that can switch its transmitter has a term for each. All but one are 0, which changes no sum.
  void transmit(const Cell& neuron) {
    transmitterSums_.assign(program_.transmitters.size(), {});
    receptorSums_.assign(program_.receptors.size(), {});
    for (size_t synapse = 0; synapse < neuron.sources.size(); ++synapse) {
      const Cell& source = network_.cells[neuron.sources[synapse]];
      const size_t receptor = std::ranges::find(program_.receptors, source.type, &Program::Receptor::source) -
                              program_.receptors.begin();
      const Value sent = transmitterOf(source);
      const uint32_t first = sent.isConstant() ? static_cast<uint32_t>(sent.constant) : 0;
      const size_t end = sent.isConstant() ? first + 1 : program_.transmitters.size();
      for (uint32_t transmitter = first; transmitter < end; ++transmitter) {
        const uint32_t slot = weightSlots_[transmitter];
        const Value weight =
            slot == Program::kAbsent ? Value::of(1) : now_[weightNumber(neuron, synapse, slot)];
        const Value term = machine_.multiply(weight, signalOf(source, transmitter));
        transmitterSums_[transmitter] = machine_.add(transmitterSums_[transmitter], term);
        if (receptor < receptorSums_.size())
          receptorSums_[receptor] = machine_.add(receptorSums_[receptor], term);
      }
    }
    for (size_t index = 0; index < transmitterSums_.size(); ++index)
      setLevel(program_.transmitters[index].level, transmitterSums_[index]);
    for (size_t index = 0; index < receptorSums_.size(); ++index)
      setLevel(program_.receptors[index].level, receptorSums_[index]);
  }

  void setLevel(ir::Row row, Value sum) {
    if (row != ir::kNoRow) rows_[row] = sum == Value::of(0) ? sum : rules::received(machine_, sum);
  }

  void runGenes() {
    const auto read = [&](ir::Row row) { return row == ir::kNoRow ? Value() : rows_[row]; };
    Value result;
    for (const auto& [primitive, a, b, c, out] : program_.kernel.instructions) {
      result = machine_.apply(primitive, a == ir::kNoRow ? result : rows_[a], read(b), read(c));
      if (out != ir::kNoRow) rows_[out] = result;
    }
  }

  bool mayExpressForbidden(const Cell& neuron) const {
    for (const Program::Chance* command : neuron.forbidden)
      for (const ir::Row row : program_.occurrencesOf(*command))
        if (rows_[row] != Value::of(0)) return true;
    return false;
  }

  void takeResults(const Cell& neuron) {
    next_[neuron.firstVariable + kActivation] = rows_[Program::kActivationRow];
    next_[neuron.firstVariable + kTransmitter] = rows_[Program::kTransmitterRow];
    for (size_t index = 0; index < program_.proteins.size(); ++index)
      next_[neuron.firstVariable + kFirstProtein + index] = rows_[program_.proteins[index].level];
    for (size_t index = 0; index < program_.fields.size(); ++index)
      if (const ir::Row made = program_.fields[index].made; made != ir::kNoRow)
        circuit_.fields[index].deposits.push_back({neuron.site, rows_[made]});
  }

  void learn(const Cell& neuron) {
    const Chemistry& chemistry = network_.chemistry;
    for (uint32_t slot = 0; slot < network_.plasticTransmitters.size(); ++slot) {
      const uint32_t transmitter = network_.plasticTransmitters[slot];
      const Value change = rows_[program_.transmitters[transmitter].change];
      const Value relax = rows_[program_.transmitters[transmitter].relax];
      if (change == Value::of(0) && relax == Value::of(0)) continue;
      for (size_t synapse = 0; synapse < neuron.sources.size(); ++synapse) {
        Value& weight = next_[weightNumber(neuron, synapse, slot)];
        const Value signal = signalOf(network_.cells[neuron.sources[synapse]], transmitter);
        weight = rules::modulated(machine_, weight, signal, change, Value::of(chemistry.maxWeight));
        if (relax != Value::of(0))
          weight = rules::relaxed(machine_, weight, Value::of(chemistry.relaxation), relax);
      }
    }
  }

  bool markVaryingVariables() {
    bool anyMarked = false;
    for (size_t index = 0; index < now_.size(); ++index)
      if (!variableVaries_[index] && next_[index] != now_[index]) variableVaries_[index] = anyMarked = true;
    return anyMarked;
  }

  // A deposit that is still constant in a later pass is the same as in the first.
  bool markVaryingFields(bool isFirstPass) {
    bool anyMarked = false;
    for (size_t index = 0; index < fieldVaries_.size(); ++index) {
      if (fieldVaries_[index] || !program_.fields[index].substrate.is(ir::Kind::ExternalProtein)) continue;
      const bool hasConstantSupply =
          std::ranges::all_of(circuit_.fields[index].deposits,
                              [](const Circuit::Tap& deposit) { return deposit.value.isConstant(); });
      if (!hasConstantSupply || (isFirstPass && !isAtRest(index))) fieldVaries_[index] = anyMarked = true;
    }
    return anyMarked;
  }

  /// Whether a step of diffusion with the field's constant deposits leaves it as it is.
  bool isAtRest(size_t field) const {
    const Grid& grid = network_.medium.grid();
    LaneTable<float> arrays;
    arrays.reshape(3, grid.extent());
    float* levels = arrays[0];
    float* supply = arrays[1];
    std::copy_n(network_.fields[field].levels, grid.extent(), levels);
    for (const auto& [site, amount] : circuit_.fields[field].deposits) supply[site] = amount.constant;
    return network_.medium.diffuse(levels, supply, arrays[2], grid.interior()).empty();
  }

  void markAllAsVarying() {
    variableVaries_.assign(variableVaries_.size(), true);
    for (size_t index = 0; index < fieldVaries_.size(); ++index)
      fieldVaries_[index] = program_.fields[index].substrate.is(ir::Kind::ExternalProtein);
  }

  Circuit finish() && {
    Circuit circuit{table_.nodes(), std::move(circuit_.inputs), std::move(circuit_.outputs)};
    for (uint32_t index = 0; index < now_.size(); ++index)
      if (variableVaries_[index])
        circuit.states.push_back({network_.variables[index], index, now_[index], next_[index]});
    for (uint32_t index = 0; index < fieldVaries_.size(); ++index) {
      if (!fieldVaries_[index]) continue;
      Circuit::Field& field = circuit.fields.emplace_back(std::move(circuit_.fields[index]));
      field.substrate = program_.fields[index].substrate;
      field.number = index;
      const float* levels = network_.fields[index].levels;
      field.initial.assign(levels, levels + network_.medium.grid().extent());
    }
    return circuit;
  }

  const GrownNetwork& network_;
  const Program& program_;
  NodeTable table_;
  FoldingMachine machine_;
  std::vector<bool> variableVaries_, fieldVaries_;
  std::vector<uint32_t> weightSlots_;  ///< By transmitter: its index among the plastic ones.

  // The step that is being built. The circuit has a field for each of the program's.
  Circuit circuit_;
  std::vector<Value> now_, next_;  ///< By variable.
  // The neuron that is being built.
  std::vector<Value> rows_, transmitterSums_, receptorSums_;
};

}  // namespace

bool isSmallEnough(const Program& program, uint64_t neurons, uint64_t synapses) {
  const uint64_t forNeuron =
      program.kernel.instructions.size() + program.kernel.firstScratch + program.transmitters.size();
  return neurons * forNeuron + synapses * (program.transmitters.size() + program.receptors.size()) <=
         kMostOperations;
}

std::optional<Circuit> specialise(const GrownNetwork& network, ir::Observed observed) {
  std::optional<Circuit> circuit = Specialiser(network).run();
  if (circuit) prune(*circuit, observed == ir::Observed::State);
  return circuit;
}

}  // namespace neurula::adult
