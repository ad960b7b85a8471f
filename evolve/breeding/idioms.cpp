#include "evolve/breeding/idioms.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "evolve/tuning/genome_numbers.hpp"

namespace neurula::evolve {
namespace {

using ir::Item;
using ir::Kind;
using ir::Op;
using ir::Operand;

bool isLevelGuard(Item atom) { return info(atom.op).role == ir::Role::LevelGuard; }

}  // namespace

Operand Idioms::randomSource() {
  return !inputs_.empty() && random_.chance(0.5) ? random_.pick(inputs_) : random_.pick(plan_.types).type;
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

Item Idioms::randomDrive() {
  const Op op = random_.chance(0.7) ? Op::Ext : Op::Inh;
  if (!isFull() || random_.chance(op == Op::Ext ? 0.85 : 0.5)) return {op};
  return {op, Operand::number(random_.pick(std::array{2.0F, 4.0F}))};
}

const BodyPlan::Type* Idioms::typeOf(const EditableGenome::Gene& gene) const {
  return plan_.types.size() == 1 ? &plan_.types.front() : plan_.find(selectedType(gene.atoms));
}

EditableGenome::Gene* Idioms::randomResponse() {
  std::vector<EditableGenome::Gene*> responses;
  for (EditableGenome::Gene& gene : editable_.genes)
    if (std::ranges::any_of(gene.commands, ir::isDrive)) responses.push_back(&gene);
  return responses.empty() ? nullptr : random_.pick(responses);
}

void Idioms::addGene(size_t type, std::vector<Item> atoms, Item command) {
  atoms.insert(atoms.begin(), {Op::Sup, plan_.types[type].type});
  editable_.genes.push_back({std::move(atoms), {command}});
}

void Idioms::connect(Operand source, size_t target) {
  addGene(target, {}, {Op::Gdr, source});
  const Type* neuron = plan_.find(source);
  const Operand transmitter = neuron == nullptr ? ir::kDefaultTransmitter : neuron->sends.back();
  const Operand signal = isFull() ? Operand::receptor(source) : transmitter;
  std::vector<Operand>& signals = plan_.types[target].signals;
  if (std::ranges::find(signals, signal) == signals.end()) signals.push_back(signal);
  plan_.types[target].sources.push_back(source);
}

/// A cell that passes its source on in a transmitter of its own, so that its targets can tell it from others.
void Idioms::addRelay(Operand source, size_t mother, std::span<const size_t> targets) {
  const size_t relay = plan_.addType(editable_, mother);
  const Operand type = plan_.types[relay].type;
  connect(source, relay);
  plan_.types[relay].sends = {editable_.fresh(Kind::Transmitter)};
  editable_.genes.back().commands.push_back({Op::Dfn, plan_.types[relay].sends.back()});
  editable_.genes.push_back({{{Op::Sup, type}, {Op::Add, plan_.types[relay].signals.back()}}, {{Op::Ext}}});
  for (const size_t target : targets) connect(type, target);
}

void Idioms::addDifference(size_t type, Operand first, Operand second) {
  addGene(type, {{Op::Add, first}, {Op::Sub, second}}, {Op::Ext});
  addGene(type, {{Op::Add, second}, {Op::Sub, first}}, {Op::Ext});
}

void Idioms::addResponseIn(size_t type) {
  if (std::vector<Operand> signals = plan_.types[type].signals; signals.size() > 1 && random_.chance(0.1)) {
    random_.shuffle(signals);
    return addDifference(type, signals[0], signals[1]);
  }
  std::vector<Item> atoms = randomCondition(type);
  const Item command = randomDrive();
  editable_.genes.emplace_back(std::move(atoms),
                               std::vector(isFull() || random_.chance(0.85) ? 1 : 2, command));
}

void Idioms::addVariant() {
  const EditableGenome::Gene* original = randomResponse();
  if (original == nullptr) return;
  EditableGenome::Gene gene = *original;
  const Type* type = typeOf(gene);
  std::vector<Item*> guards;
  for (Item& atom : gene.atoms)
    if (isLevelGuard(atom)) guards.push_back(&atom);
  if (guards.empty()) return addResponse();
  random_.shuffle(guards);
  for (Item* guard : guards | std::views::take(random_.between(1, 2))) {
    if (type != nullptr && !type->signals.empty() && random_.chance(0.4)) {
      guard->operand = random_.pick(type->signals);
    } else {
      guard->op = guard->op == Op::Any ? Op::Nny : Op::Any;
    }
  }
  editable_.genes.push_back(std::move(gene));
}

void Idioms::found() {
  std::vector<size_t> outputs;
  for (uint32_t actuator = 0; actuator < periphery_.actuators; ++actuator) {
    outputs.push_back(actuator == 0 ? 0 : plan_.addType(editable_, plan_.surestMother()));
    addGene(outputs.back(), {}, {Op::Gra, Operand(Kind::ActuatorType, actuator)});
  }
  const double directShare = random_.chance(0.75) ? 0 : 0.5;
  for (const Operand input : inputs_) {
    if (isFull() || random_.chance(directShare)) {
      for (const size_t output : outputs) connect(input, output);
    } else {
      addRelay(input, plan_.surestMother(), outputs);
    }
  }
  for (const size_t output : outputs) {
    editable_.genes.push_back({randomCondition(output), {{Op::Ext}}});
    if (random_.chance(0.5)) addResponseIn(output);
  }
}

/// A cell that responds to two or three of its target's sources, often by how much the first two differ. The
/// target either responds to it anew, or reads it in the place of the first.
void Idioms::addComputingCell(size_t target) {
  std::vector<Operand> sources = plan_.types[target].sources;
  if (sources.empty() || random_.chance(0.1)) sources.push_back(randomSource());
  random_.shuffle(sources);
  sources.resize(std::min<size_t>(sources.size(), random_.chance(0.7) ? 2 : 3));
  const size_t cell = plan_.addType(editable_, plan_.surestMother());
  for (const Operand source : sources) connect(source, cell);
  const Operand first = Operand::receptor(sources.front());
  if (sources.size() == 2 && random_.chance(0.5)) {
    addDifference(cell, first, Operand::receptor(sources.back()));
  } else {
    editable_.genes.push_back({randomCondition(cell), {{Op::Ext}}});
    if (random_.chance(0.4)) addResponseIn(cell);
  }

  connect(plan_.types[cell].type, target);
  const Operand signal = Operand::receptor(plan_.types[cell].type);
  if (random_.chance(0.5))
    return addGene(target, {{Op::Add, signal}}, {random_.chance(0.5) ? Op::Ext : Op::Inh});
  for (EditableGenome::Gene& gene : editable_.genes)
    for (Item& atom : gene.atoms)
      if (atom.operand == first && selectedType(gene.atoms) == plan_.types[target].type)
        atom.operand = signal;
}

void Idioms::addCell() {
  const size_t target = randomListener();
  if (isFull()) return addComputingCell(target);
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
    return addGene(type, {}, {Op::Gra, actuator});
  }
  connect(randomSource(), type);
  if (random_.chance(0.5)) addResponseIn(type);
}

void Idioms::addGuard() {
  EditableGenome::Gene* gene = randomResponse();
  if (gene == nullptr) return;
  const Type* type = typeOf(*gene);
  if (type != nullptr && !type->signals.empty()) {
    gene->atoms.push_back(randomGuard(random_.pick(type->signals)));
  } else {
    const Op op = random_.chance(0.5) ? Op::Sup : Op::Nsup;
    gene->atoms.push_back({op, random_.pick(plan_.types).type});
  }
}

/// The neuron keeps its activation while a signal is present, or high, and otherwise loses it or reverses it.
void Idioms::addFeedback(size_t type) {
  const Operand signal = random_.pick(plan_.types[type].signals);
  const bool isGraded = random_.chance(0.5);
  std::array tests{Item{isGraded ? Op::Mul : Op::Any, signal}, Item{isGraded ? Op::Sub : Op::Nny, signal}};
  random_.shuffle(tests);
  const Item command = driveOf(isGraded ? 2 : 1);
  addGene(type, {{Op::Add, ir::kActivation}, tests[0]}, command);
  if (random_.chance(0.4)) addGene(type, {{Op::Sub, ir::kActivation}, tests[1]}, command);
}

void Idioms::addMemory() {
  const size_t index = randomListener();
  if (isFull() && !plan_.types[index].signals.empty() && random_.chance(0.3)) return addFeedback(index);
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

void Idioms::addCorrection(const Mistake& mistake) {
  const auto output = std::ranges::find_if(plan_.types, [&](const Type& type) {
    return std::ranges::count(type.actuators, Operand(Kind::ActuatorType, mistake.actuator)) > 0;
  });
  if (output == plan_.types.end()) return addWire();
  const size_t type = output - plan_.types.begin();
  const std::span<const float> inputs = mistake.table->inputs(mistake.row);
  std::vector<uint32_t> sensors(inputs.size());
  std::iota(sensors.begin(), sensors.end(), 0);
  random_.shuffle(sensors);
  if (random_.chance(0.5)) {
    mistake.keepTellingSensors(sensors);
  } else {
    sensors.resize(random_.below(sensors.size() + 1));
  }
  std::ranges::sort(sensors);

  std::vector<Item> guards;
  for (const uint32_t sensor : sensors) {
    if (std::ranges::count(output->sources, inputs_[sensor]) == 0) connect(inputs_[sensor], type);
    guards.push_back({inputs[sensor] > 0 ? Op::Any : Op::Nny, Operand::receptor(inputs_[sensor])});
  }
  const double gain = random_.pick(std::array{1.0, 1.0, 2.0, 4.0});
  addGene(type, std::move(guards), driveOf(mistake.isTooLow() ? gain : -gain));
}

void Idioms::addCount() {
  const size_t target = randomListener();
  std::vector<Operand> sources = plan_.types[target].sources;
  std::erase_if(sources, [](Operand source) { return source.is(ir::kNeuronTypes); });
  if (sources.size() < 2) return;
  random_.shuffle(sources);
  if (random_.chance(0.5)) sources.resize(random_.between(2, sources.size()));
  std::ranges::sort(sources);

  const size_t cell = plan_.addType(editable_, plan_.surestMother());
  for (const Operand source : sources) connect(source, cell);
  // Every term has the same gain, so the bumps on this cell find the same levels whichever sources are on.
  for (const Operand source : sources)
    addGene(cell, {{Op::Add, Operand::receptor(source)}}, driveOf(1.0 / static_cast<double>(sources.size())));
  if (random_.chance(0.5)) {
    const Operand type = plan_.types[target].type;
    for (EditableGenome::Gene& gene : editable_.genes)
      if (selectedType(gene.atoms) == type) std::erase_if(gene.commands, ir::isDrive);
  }
  connect(plan_.types[cell].type, target);
  addBumpIn(target);
}

void Idioms::addBumpIn(size_t type) {
  const std::vector<Operand>& sources = plan_.types[type].sources;
  const auto newest = std::ranges::find_if(sources | std::views::reverse, [&](Operand source) {
    const Type* neuron = plan_.find(source);
    return neuron != nullptr && neuron->sources.size() > 1;
  });
  if (newest == sources.rend()) return addResponseIn(type);

  // Three ramps make a tent, whose foot reaches to the levels on either side.
  const auto levels = static_cast<int>(plan_.find(*newest)->sources.size());
  const auto peak = static_cast<int>(random_.between(0, levels));
  const double slope = random_.chance(0.7) ? levels : -levels;
  const Operand signal = Operand::receptor(*newest);
  if (peak == 0) return addGene(type, {{Op::Add, levelOf(1.0 / levels)}, {Op::Sub, signal}}, driveOf(slope));
  for (const auto& [offset, factor] : {std::pair(-1, 1), {0, -2}, {1, 1}})
    if (const double start = static_cast<double>(peak + offset) / levels; start < 1)
      addGene(type, {{Op::Add, signal}, {Op::Sub, levelOf(start)}}, driveOf(factor * slope));
}

void Idioms::changeGain() {
  if (periphery_.actuators == 0 || (isFull() && random_.chance(0.5))) return changeNumber();
  changeCountOfCommands();
}

/// Scales one of the genome's numbers, or gives a response a threshold.
void Idioms::changeNumber() {
  if (EditableGenome::Gene* gene = random_.chance(0.2) ? randomResponse() : nullptr)
    return gene->atoms.push_back({Op::Sub, levelOf(random_.between(1, 9) / 10.0)});
  std::vector<Item*> numbers;
  for (EditableGenome::Gene& gene : editable_.genes)
    for (std::vector<Item>* items : {&gene.atoms, &gene.commands})
      for (Item& item : *items)
        if (hasNumber(item)) numbers.push_back(&item);
  if (numbers.empty()) return;
  Item& item = *random_.pick(numbers);
  item = withNumber(item, numberOf(item) * random_.pick(std::array{0.5, 0.8, 0.93, 1.07, 1.25, 2.0, 4.0}));
}

/// Adds a signal to an activation, takes it away, or does more of one and less of another.
void Idioms::changeCountOfCommands() {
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
