#include "evolve/variation/variation.hpp"

#include <algorithm>

namespace neurula::evolve {
namespace {

using ir::Kind;

/// One of the elements that pass the test, each as likely as the others.
template <class Range, class Test>
const std::ranges::range_value_t<Range>* pickWhere(const Range& range, Random& random, Test test) {
  const auto count = static_cast<size_t>(std::ranges::count_if(range, test));
  if (count == 0) return nullptr;
  uint32_t skipped = random.below(count);
  return &*std::ranges::find_if(range, [&](const auto& element) { return test(element) && skipped-- == 0; });
}

template <class T>
void insertAnywhere(std::vector<T>& list, T element, Random& random) {
  list.insert(list.begin() + random.below(list.size() + 1), std::move(element));
}

template <class T>
void eraseAny(std::vector<T>& list, Random& random) {
  if (!list.empty()) list.erase(list.begin() + random.below(list.size()));
}

}  // namespace

std::string describeChanges(uint32_t changes) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"founder",         "crossover",         "point mutation", "gene inserted",
       "gene deleted",    "gene doubled",      "item inserted",  "item deleted",
       "new response",    "new cell type",     "new wire",       "new guard",
       "new memory",      "change of gain",    "gene borrowed",  "variant of a response",
       "correction",      "new counting cell", "new bump",       "tuning",
       "new hidden cell", "new products",      "new thresholds", "new wire up a field",
       "new mark",        "new region",        "new division"});
  std::string text;
  for (size_t change = 0; change < kNames.size(); ++change)
    if ((changes >> change & 1U) != 0) text.append(text.empty() ? "" : ", ").append(kNames[change]);
  return text.empty() ? "copy" : text;
}

Palette::Palette(ir::Periphery periphery, uint32_t variety, ir::Model model)
    : model_(model), substrates_{ir::kStem, ir::kDefaultTransmitter} {
  const auto addFirst = [&](Kind kind, uint32_t count) {
    for (uint32_t index = 0; index < count; ++index)
      substrates_.emplace_back(kind, index + (kind == Kind::Transmitter ? 1 : 0));
  };
  addFirst(Kind::SensorType, periphery.sensors);
  addFirst(Kind::ActuatorType, periphery.actuators);
  addFirst(Kind::RewardType, periphery.rewardSensor ? 1 : 0);
  for (const Kind kind : {Kind::NeuronType, Kind::ExternalProtein, Kind::InternalProtein, Kind::Transmitter})
    addFirst(kind, variety);
  addFirst(Kind::BodyAxis, periphery.isToBeFilled ? 1 : 0);
  addFirst(Kind::Axis, ir::kAxes);
  substrates_.insert(substrates_.end(), {ir::kRateExponent, ir::kRangeExponent});
}

void Palette::add(ir::Operand substrate) {
  if (std::ranges::find(substrates_, substrate) == substrates_.end()) substrates_.push_back(substrate);
}

void Palette::addAllOf(const ir::Genome& genome) {
  for (const ir::Item item : genome.items())
    if (item.operand.is(ir::kLevels)) add(item.operand);
}

ir::Operand Palette::draw(ir::KindSet kinds, Random& random) const {
  const ir::Operand* drawn =
      pickWhere(substrates_, random, [&](ir::Operand substrate) { return substrate.is(kinds); });
  return drawn == nullptr ? ir::Operand() : *drawn;
}

ir::Item randomItem(bool atom, const Palette& palette, Random& random) {
  const ir::Operation& operation =
      *pickWhere(operationsOf(palette.model()), random,
                 [&](const ir::Operation& each) { return each.isInPaper && each.isAtom() == atom; });
  // A cell type that no neuron has would only silence the gene.
  return {operation.op,
          palette.draw(operation.role == ir::Role::TypeGuard ? ir::kNeuronTypes : operation.operand.kinds,
                       random)};
}

EditableGenome::Gene randomGene(const Palette& palette, Random& random) {
  constexpr uint32_t kMostItems = 3;
  EditableGenome::Gene gene;
  for (uint32_t left = random.between(1, kMostItems); left > 0; --left)
    gene.atoms.push_back(randomItem(true, palette, random));
  for (uint32_t left = random.between(1, kMostItems); left > 0; --left)
    gene.commands.push_back(randomItem(false, palette, random));
  return gene;
}

void mutatePoint(ir::Item& item, const Palette& palette, Random& random) {
  const ir::Operation& current = info(item.op, palette.model());
  const ir::Operation* other =
      pickWhere(operationsOf(palette.model()), random, [&](const ir::Operation& each) {
        return each.isInPaper && each.op != item.op && each.isAtom() == current.isAtom() &&
               item.operand.is(each.operand.kinds);
      });
  if (other != nullptr && (!current.takesOperand() || random.chance(0.5))) {
    item.op = other->op;
    if (!other->growsCone()) item.range = 0;
    return;
  }
  // Mostly a substrate of the same kind, which is far more likely to mean something there.
  const bool sameKind = item.operand.is(ir::kLevels) &&
                        !item.operand.is({Kind::Activation, Kind::BodyAxis}) && random.chance(0.5);
  const ir::Operand drawn =
      palette.draw(sameKind ? ir::KindSet{item.operand.kind()} : current.operand.kinds, random);
  if (drawn.is(current.operand.kinds)) item.operand = drawn;
}

void mutate(EditableGenome& editable, Change change, const Palette& palette, Random& random) {
  if (change == Change::GeneInserted)
    return insertAnywhere(editable.genes, randomGene(palette, random), random);
  if (change == Change::GeneDeleted || editable.genes.empty()) return eraseAny(editable.genes, random);

  EditableGenome::Gene& gene = editable.genes[random.below(editable.genes.size())];
  if (change == Change::GeneDoubled) return insertAnywhere(editable.genes, gene, random);
  const bool amongAtoms =
      change == Change::ItemInserted ? random.chance(0.5) : random.below(gene.size()) < gene.atoms.size();
  std::vector<ir::Item>& items = amongAtoms ? gene.atoms : gene.commands;
  if (change == Change::ItemInserted)
    return insertAnywhere(items, randomItem(amongAtoms, palette, random), random);
  if (change == Change::ItemDeleted || items.empty()) return eraseAny(items, random);
  mutatePoint(items[random.below(items.size())], palette, random);
}

ir::Genome mutated(const ir::Genome& genome, ir::Periphery periphery, uint32_t changes, Random& random) {
  Palette palette(periphery, 1, genome.model());
  palette.addAllOf(genome);
  EditableGenome editable(genome);
  for (; changes > 0; --changes) {
    const uint32_t kind = random.between(static_cast<uint32_t>(Change::PointMutation),
                                         static_cast<uint32_t>(Change::ItemDeleted));
    mutate(editable, static_cast<Change>(kind), palette, random);
  }
  editable.genes.resize(std::min<size_t>(editable.genes.size(), ir::kMaxGenes));
  return editable.toGenome();
}

EditableGenome crossOver(const ir::Genome& first, const ir::Genome& second, double meanCuts, Random& random) {
  const uint32_t overlap = std::min(first.size(), second.size());
  const ir::Genome* parent = &first;
  EditableGenome child;
  child.model = first.model();
  for (uint32_t index = 0; index < parent->size(); ++index) {
    if (index > 0 && index < overlap && random.chance(meanCuts / (overlap - 1)))
      parent = parent == &first ? &second : &first;
    child.genes.emplace_back((*parent)[index]);
  }
  return child;
}

}  // namespace neurula::evolve
