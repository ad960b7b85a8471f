#include "evolve/lattice/idioms.hpp"

#include <algorithm>

namespace neurula::evolve {
namespace {

using ir::Item;
using ir::Kind;
using ir::Op;
using ir::Operand;

/// A mother has six neighbours, and her daughters' daughters take some of them.
constexpr size_t kDaughtersOfStem = 5;

bool drivesActivation(const EditableGenome::Gene& gene) {
  return std::ranges::any_of(gene.commands,
                             [](Item command) { return command.op == Op::Ext || command.op == Op::Inh; });
}

}  // namespace

Operand Idioms::input(uint32_t index) const {
  return index < periphery_.sensors ? Operand(Kind::SensorType, index) : Operand(Kind::RewardType);
}

Operand Idioms::randomSource() {
  return inputCount() > 0 && random_.chance(0.5) ? input(random_.below(inputCount()))
                                                 : random_.pick(plan_.types).type;
}

/// The more signals a type has to work with, the more likely.
size_t Idioms::randomListener() {
  const auto weight = [](const Type& type) { return 1 + 4 * type.signals.size() * type.signals.size(); };
  size_t total = 0;
  for (const Type& type : plan_.types) total += weight(type);
  size_t index = 0;
  for (size_t left = random_.below(total); left >= weight(plan_.types[index]); ++index)
    left -= weight(plan_.types[index]);
  return index;
}

Item Idioms::randomGuard(Operand signal) { return {random_.chance(0.5) ? Op::Any : Op::Nny, signal}; }

/// `SUP[type]`, and then logic or arithmetic on some of its signals.
std::vector<Item> Idioms::randomCondition(size_t type) {
  std::vector<Item> atoms{{Op::Sup, plan_.types[type].type}};
  std::vector<Operand> signals = plan_.types[type].signals;
  if (signals.empty() || random_.chance(0.05)) return atoms;
  random_.shuffle(signals);
  signals.resize(
      random_.between(1, random_.chance(0.5) ? signals.size() : std::min<size_t>(signals.size(), 2)));

  const bool graded = random_.chance(0.4);
  for (const Operand signal : signals) {
    if (!graded) {
      atoms.push_back(randomGuard(signal));
    } else if (atoms.size() == 1) {
      atoms.push_back({random_.chance(0.7) ? Op::Add : Op::Sub, signal});
    } else {
      atoms.push_back(
          {random_.pick(std::array{Op::Add, Op::Sub, Op::Mul, Op::And, Op::Nand, Op::Or, Op::Nor, Op::Nny}),
           signal});
    }
  }
  return atoms;
}

/// A new type, which each cell of the mother's type bears once.
size_t Idioms::addType(size_t mother) {
  if (!plan_.ageProtein) {
    plan_.ageProtein = editable_.fresh(Kind::InternalProtein);
    editable_.genes.push_back({{{Op::Noc}}, {{Op::Prd, *plan_.ageProtein}}});
  }
  const Operand type = editable_.fresh(Kind::NeuronType);
  editable_.genes.push_back(
      {{{Op::Sup, plan_.types[mother].type}, {Op::Nny, *plan_.ageProtein}}, {{Op::Spl, type}}});
  plan_.types.push_back({.type = type, .sends = {ir::kDefaultTransmitter}});
  return plan_.types.size() - 1;
}

void Idioms::connect(Operand source, size_t target) {
  editable_.genes.push_back({{{Op::Sup, plan_.types[target].type}}, {{Op::Gdr, source}}});
  const Type* neuron = plan_.find(source);
  const Operand signal = neuron == nullptr ? ir::kDefaultTransmitter : neuron->sends.back();
  std::vector<Operand>& signals = plan_.types[target].signals;
  if (std::ranges::find(signals, signal) == signals.end()) signals.push_back(signal);
}

/// A cell that passes its source on in a transmitter of its own, so that its targets can tell it from others.
void Idioms::addRelay(Operand source, size_t mother, std::span<const size_t> targets) {
  const size_t relay = addType(mother);
  const Operand type = plan_.types[relay].type;
  connect(source, relay);
  plan_.types[relay].sends = {editable_.fresh(Kind::Transmitter)};
  editable_.genes.back().commands.push_back({Op::Dfn, plan_.types[relay].sends.back()});
  editable_.genes.push_back({{{Op::Sup, type}, {Op::Add, plan_.types[relay].signals.back()}}, {{Op::Ext}}});
  for (const size_t target : targets) connect(type, target);
}

void Idioms::addResponseIn(size_t type) {
  std::vector<Item> atoms = randomCondition(type);
  const Item command{random_.chance(0.7) ? Op::Ext : Op::Inh};
  editable_.genes.emplace_back(std::move(atoms), std::vector(random_.chance(0.85) ? 1 : 2, command));
}

void Idioms::found() {
  const auto nextMother = [&] {
    return plan_.types.size() <= kDaughtersOfStem ? 0 : (plan_.types.size() - kDaughtersOfStem + 1) / 2;
  };
  std::vector<size_t> outputs;
  for (uint32_t actuator = 0; actuator < periphery_.actuators; ++actuator) {
    outputs.push_back(actuator == 0 ? 0 : addType(nextMother()));
    editable_.genes.push_back(
        {{{Op::Sup, plan_.types[outputs.back()].type}}, {{Op::Gra, Operand(Kind::ActuatorType, actuator)}}});
  }
  const double directShare = random_.chance(0.75) ? 0 : 0.5;
  for (uint32_t index = 0; index < inputCount(); ++index) {
    if (random_.chance(directShare)) {
      for (const size_t output : outputs) connect(input(index), output);
    } else {
      addRelay(input(index), nextMother(), outputs);
    }
  }
  for (const size_t output : outputs) {
    editable_.genes.push_back({randomCondition(output), {{Op::Ext}}});
    if (random_.chance(0.5)) addResponseIn(output);
  }
}

void Idioms::addCell() {
  const size_t target = randomListener();
  const std::vector<Operand> rivals = plan_.types[target].sources;
  const size_t mother = random_.below(plan_.types.size());
  addRelay(randomSource(), mother, std::array{target});
  const size_t cell = plan_.types.size() - 1;
  if (random_.chance(0.4)) {
    for (const Operand source : rivals)
      if (random_.chance(0.6)) connect(source, cell);
    addResponseIn(cell);
  }
  if (random_.chance(0.8)) addResponseIn(target);
}

void Idioms::addWire() {
  const size_t type = random_.below(plan_.types.size());
  if (periphery_.actuators > 0 && random_.chance(0.2)) {
    const Operand actuator(Kind::ActuatorType, random_.below(periphery_.actuators));
    return editable_.genes.push_back({{{Op::Sup, plan_.types[type].type}}, {{Op::Gra, actuator}}});
  }
  connect(randomSource(), type);
  if (random_.chance(0.5)) addResponseIn(type);
}

void Idioms::addGuard() {
  if (editable_.genes.empty()) return;
  EditableGenome::Gene* gene = &editable_.genes[random_.below(editable_.genes.size())];
  for (int tries = 0; tries < 8 && !drivesActivation(*gene); ++tries)
    gene = &editable_.genes[random_.below(editable_.genes.size())];
  const auto selector = std::ranges::find(gene->atoms, Op::Sup, &Item::op);
  const Type* type = selector == gene->atoms.end() ? nullptr : plan_.find(selector->operand);
  if (type != nullptr && !type->signals.empty()) {
    gene->atoms.push_back(randomGuard(random_.pick(type->signals)));
  } else {
    const Op op = random_.chance(0.5) ? Op::Sup : Op::Nsup;
    gene->atoms.push_back({op, random_.pick(plan_.types).type});
  }
}

void Idioms::addMemory() {
  const size_t index = randomListener();
  const Operand protein = editable_.fresh(Kind::InternalProtein);
  const Item selector{Op::Sup, plan_.types[index].type};
  const std::vector<Operand> signals = plan_.types[index].signals;
  editable_.genes.push_back({randomCondition(index), {{Op::Prd, protein}}});

  const uint32_t kind = random_.below(signals.empty() ? 2 : 3);
  if (kind == 1) editable_.genes.push_back({{selector, {Op::Any, protein}}, {{Op::Prd, protein}}});
  // The square of a low level is less than what decays, so once it is low it dies away.
  if (kind == 2)
    editable_.genes.push_back(
        {{selector, {Op::Add, protein}, {Op::Mul, protein}, {Op::Nny, random_.pick(signals)}},
         {{Op::Prd, protein}}});

  EditableGenome::Gene reader{{selector, {random_.chance(0.8) ? Op::Add : Op::Sub, protein}}, {}};
  reader.commands.push_back({random_.chance(0.8) ? Op::Ext : Op::Inh});
  if (!signals.empty() && random_.chance(0.5)) reader.atoms.push_back(randomGuard(random_.pick(signals)));
  editable_.genes.push_back(std::move(reader));
  plan_.types[index].signals.push_back(protein);
}

void Idioms::changeGain() {
  const Type& type = plan_.types[randomListener()];
  if (type.signals.empty()) return;
  const auto addTerm = [&](Op atom, Op command) {
    const std::vector<Item> atoms{{Op::Sup, type.type}, {atom, random_.pick(type.signals)}};
    auto gene = std::ranges::find(editable_.genes, atoms, &EditableGenome::Gene::atoms);
    if (gene == editable_.genes.end()) gene = editable_.genes.insert(gene, {atoms, {}});
    const auto opposite =
        std::ranges::find(gene->commands, command == Op::Ext ? Op::Inh : Op::Ext, &Item::op);
    if (opposite == gene->commands.end()) {
      gene->commands.push_back({command});
    } else {
      gene->commands.erase(opposite);
    }
  };
  const bool balanced = random_.chance(0.7);
  if (balanced || random_.chance(0.5)) addTerm(random_.chance(0.7) ? Op::Add : Op::Sub, Op::Ext);
  if (balanced || random_.chance(0.5)) addTerm(random_.chance(0.5) ? Op::Add : Op::Sub, Op::Inh);
}

Palette Idioms::palette() const {
  Palette palette(periphery_, 1);
  for (const Type& type : plan_.types) {
    palette.add(type.type);
    for (const auto* substrates : {&type.sends, &type.signals})
      for (const Operand substrate : *substrates) palette.add(substrate);
  }
  return palette;
}

}  // namespace neurula::evolve
