#include "evolve/lattice/body_plan.hpp"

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
    for (const auto [op, operand, range] : gene.commands)
      if (op == Op::Prd && operand.is(ir::Kind::InternalProtein) && isUnconditional(gene)) found = operand;
  return found;
}

}  // namespace

BodyPlan::BodyPlan(const ir::Genome& genome) : types{{ir::kStem}}, ageProtein(findAgeProtein(genome)) {
  const ir::Facts facts(genome);
  for (const ir::Item item : genome.items())
    if (item.op == Op::Spl && facts.exists(item.operand) && find(item.operand) == nullptr)
      types.push_back({item.operand});
  for (uint32_t index = 0; index < genome.size(); ++index)
    for (Type& type : types)
      if ((facts.expressedIn(index) & facts.contextsOf(type.type)) != 0)
        for (const ir::Item command : genome[index].commands) note(type, command);
  traceSignals();
}

void BodyPlan::note(Type& type, ir::Item command) {
  if (command.op == Op::Gdr && command.operand.is(ir::kCellTypes)) addOnce(type.sources, command.operand);
  if (command.op == Op::Dfn) addOnce(type.sends, command.operand);
  if (command.op == Op::Prd && command.operand != ageProtein) addOnce(type.signals, command.operand);
  const auto target = std::ranges::find(types, command.operand, &Type::type);
  if (command.op == Op::Gra && target != types.end()) addOnce(target->sources, type.type);
}

void BodyPlan::traceSignals() {
  for (Type& type : types)
    if (type.sends.empty()) type.sends.push_back(ir::kDefaultTransmitter);
  for (Type& type : types) {
    for (const ir::Operand source : type.sources) {
      if (source.is({ir::Kind::SensorType, ir::Kind::RewardType}))
        addOnce(type.signals, ir::kDefaultTransmitter);
      if (const Type* neuron = find(source))
        for (const ir::Operand transmitter : neuron->sends) addOnce(type.signals, transmitter);
    }
  }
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
