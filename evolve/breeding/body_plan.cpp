#include "evolve/breeding/body_plan.hpp"

#include <algorithm>

namespace neurula::evolve {
namespace {

using ir::Op;

void addOnce(std::vector<ir::Operand>& list, ir::Operand operand) {
  if (std::ranges::find(list, operand) == list.end()) list.push_back(operand);
}

bool isUnconditional(ir::Gene gene) {
  return std::ranges::all_of(gene.atoms, [](ir::Item atom) { return atom.op == Op::Noc; });
}

std::optional<ir::Operand> findAgeProtein(const ir::Genome& genome) {
  std::optional<ir::Operand> found;
  for (const ir::Gene gene : genome.genes())
    for (const ir::Item command : gene.commands)
      if (command.op == Op::Prd && command.operand.is(ir::Kind::InternalProtein) && isUnconditional(gene))
        found = command.operand;
  return found;
}

}  // namespace

BodyPlan::BodyPlan(const ir::Genome& genome, Notation itsNotation)
    : notation(itsNotation), types{{ir::kStem}}, ageProtein(findAgeProtein(genome)) {
  const ir::Facts facts(genome);
  for (const ir::Item item : genome.items())
    if (item.op == Op::Spl && facts.exists(item.operand) && find(item.operand) == nullptr)
      types.push_back({item.operand});
  for (uint32_t index = 0; index < genome.size(); ++index)
    for (Type& type : types)
      if ((facts.expressedIn(index) & facts.contextsOf(type.type)) != 0) note(type, genome[index]);
  traceSignals();
}

void BodyPlan::note(Type& type, ir::Gene gene) {
  for (const ir::Item atom : gene.atoms)
    if (notation == Notation::Full && atom.operand.is({ir::Kind::Activation, ir::Kind::Transmitter}))
      addOnce(type.signals, atom.operand);
  for (const ir::Item command : gene.commands) {
    const ir::Operand operand = command.operand;
    if (command.op == Op::Gdr && operand.is(ir::kCellTypes)) addOnce(type.sources, operand);
    // A cone that stops short of its goal, or follows the axis, ends among the neurons that fill the tissue.
    if (ir::growsCone(command.op) && (command.range > 0 || operand == ir::kBodyAxis))
      addOnce(type.sources, type.type);
    if (command.op == Op::Dfn) addOnce(type.sends, operand);
    if (command.op == Op::Prd && operand != ageProtein) addOnce(type.signals, operand);
    if (command.op == Op::Spl) ++type.daughters;
    if (command.op != Op::Gra) continue;
    if (operand.is(ir::Kind::ActuatorType)) addOnce(type.actuators, operand);
    if (const auto target = std::ranges::find(types, operand, &Type::type); target != types.end())
      addOnce(target->sources, type.type);
  }
}

void BodyPlan::traceSignals() {
  for (Type& type : types)
    if (type.sends.empty()) type.sends.push_back(ir::kDefaultTransmitter);
  for (Type& type : types) {
    for (const ir::Operand source : type.sources) {
      const Type* neuron = find(source);
      if (neuron == nullptr && !source.is({ir::Kind::SensorType, ir::Kind::RewardType})) continue;
      if (notation == Notation::Full) {
        addOnce(type.signals, ir::Operand::receptor(source));
      } else if (neuron == nullptr) {
        addOnce(type.signals, ir::kDefaultTransmitter);
      } else {
        for (const ir::Operand transmitter : neuron->sends) addOnce(type.signals, transmitter);
      }
    }
  }
}

std::map<ir::Operand, std::set<uint32_t>> BodyPlan::actuatorsReached() const {
  std::map<ir::Operand, std::set<uint32_t>> reached;
  for (const Type& output : types) {
    for (const ir::Operand actuator : output.actuators) {
      for (std::vector pending{&output}; !pending.empty();) {
        const Type& type = *pending.back();
        pending.pop_back();
        if (!reached[type.type].insert(actuator.index()).second) continue;
        for (const ir::Operand source : type.sources)
          if (const Type* neuron = find(source)) pending.push_back(neuron);
      }
    }
  }
  return reached;
}

size_t BodyPlan::surestMother() const {
  constexpr uint32_t kNeighbours = 6;
  if (types.front().daughters < kNeighbours) return 0;
  return std::ranges::min_element(types, {}, &Type::daughters) - types.begin();
}

size_t BodyPlan::addType(EditableGenome& editable, size_t mother) {
  if (!ageProtein) {
    ageProtein = editable.fresh(ir::Kind::InternalProtein);
    editable.genes.push_back({{{Op::Noc}}, {{Op::Prd, *ageProtein}}});
  }
  const ir::Operand type = editable.fresh(ir::Kind::NeuronType);
  editable.genes.push_back({{{Op::Sup, types[mother].type}, {Op::Nny, *ageProtein}}, {{Op::Spl, type}}});
  ++types[mother].daughters;
  types.push_back({.type = type, .sends = {ir::kDefaultTransmitter}});
  return types.size() - 1;
}

std::vector<ir::Operand> inputsOf(ir::Periphery periphery) {
  std::vector<ir::Operand> inputs;
  for (uint32_t index = 0; index < periphery.sensors; ++index)
    inputs.emplace_back(ir::Kind::SensorType, index);
  if (periphery.rewardSensor) inputs.emplace_back(ir::Kind::RewardType);
  return inputs;
}

const BodyPlan::Type* BodyPlan::find(ir::Operand type) const {
  const auto found = std::ranges::find(types, type, &Type::type);
  return found == types.end() ? nullptr : &*found;
}

// A sensor's signal is read as `eNT` or by a receptor, and only an axon can reach an actuator. The optimiser
// has removed what cannot matter.
bool canPassSignal(const ir::Genome& optimised) {
  const auto has = [&](auto test) { return std::ranges::any_of(optimised.items(), test); };
  return has([](ir::Item item) { return item.op == Op::Gdr; }) &&
         has([](ir::Item item) { return item.op == Op::Gra; }) &&
         has([](ir::Item item) { return item.op == Op::Ext; }) && has([](ir::Item item) {
           return item.operand.is(ir::Kind::Receptor) ||
                  (item.operand == ir::kDefaultTransmitter && item.op != Op::Dfn);
         });
}

}  // namespace neurula::evolve
