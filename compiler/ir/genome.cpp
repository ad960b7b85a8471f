#include "compiler/ir/genome.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace neurula::ir {
namespace {

/// In a stored item's first word, the range stands above the operation's code.
constexpr uint32_t kRangeShift = 8;

/// Whether the code is one that the checker could have given an operand.
bool isWellFormed(Operand operand) {
  if (operand == Operand::number(operand.value())) return true;
  if (operand != Operand(operand.kind(), operand.index())) return false;
  switch (operand.kind()) {
    case Kind::StemType:
    case Kind::RewardType:
    case Kind::Activation:
    case Kind::BodyAxis:
    case Kind::None: return operand.index() == 0;
    case Kind::NeuronType:
    case Kind::SensorType:
    case Kind::ActuatorType:
    case Kind::ExternalProtein:
    case Kind::InternalProtein: return operand.index() <= kMaxSubstrateIndex;
    case Kind::Transmitter: return operand.index() <= kMaxSubstrateIndex + 1;
    case Kind::Axis: return operand.index() < kAxes;
    case Kind::Exponent: return operand <= kRangeExponent;
    case Kind::Receptor: return operand.source().is(kCellTypes) && isWellFormed(operand.source());
    case Kind::Number: break;  // A number has its own bit, and no kind in its code.
  }
  return false;
}

bool isWellTyped(Item item, Model model) {
  const Operation& operation = info(item.op, model);
  return operation.isInModel && isWellFormed(item.operand) && item.operand.is(operation.operand.kinds) &&
         (item.range == 0 || operation.growsCone()) &&
         (!item.operand.is(Kind::Number) || item.operand.value() <= operation.operand.maxNumber);
}

/// Takes a model's mark off the front of the words, if they start with one.
Model takeModel(std::span<const uint32_t>& words) {
  for (const ModelTraits& traits : kModels) {
    if (words.empty() || traits.storedMark != words.front()) continue;
    words = words.subspan(1);
    return traits.model;
  }
  return kDefaultModel;
}

}  // namespace

void Genome::append(Gene gene) {
  const auto atoms = static_cast<uint32_t>(items_.size());
  const auto commands = static_cast<uint32_t>(atoms + gene.atoms.size());
  for (const Item& atom : gene.atoms) {
    NEURULA_ASSERT(info(atom.op).isAtom() && isWellTyped(atom, model_));
    items_.push_back(atom);
  }
  for (const Item& command : gene.commands) {
    NEURULA_ASSERT(!info(command.op).isAtom() && isWellTyped(command, model_));
    items_.push_back(command.operand == Operand::number(1) ? Item{command.op} : command);
  }
  extents_.push_back({atoms, commands, static_cast<uint32_t>(items_.size())});
}

void Genome::reserve(size_t genes, size_t items) {
  extents_.reserve(genes);
  items_.reserve(items);
}

bool Periphery::has(Operand operand) const {
  Periphery grown = *this;
  grown.include(operand);
  return grown == *this;
}

void Periphery::include(Operand operand) {
  operand = operand.substrate();
  if (operand.is(Kind::SensorType)) sensors = std::max(sensors, operand.index() + 1);
  if (operand.is(Kind::ActuatorType)) actuators = std::max(actuators, operand.index() + 1);
  if (operand.is(Kind::RewardType)) rewardSensor = true;
}

Periphery namedPeriphery(const Genome& genome) {
  Periphery named;
  for (const Item item : genome.items()) named.include(item.operand);
  return named;
}

Genome without(const Genome& genome, uint32_t gene) {
  Genome rest(genome.model());
  rest.reserve(genome.size(), genome.items().size());
  for (uint32_t index = 0; index < genome.size(); ++index)
    if (index != gene) rest.append(genome[index]);
  return rest;
}

std::string spell(Item item) {
  if (item.operand.is(Kind::None)) return std::string(info(item.op).spelling);
  if (item.range != 0)
    return fmt::format("{}[{}, {}]", info(item.op).spelling, spell(item.operand), item.range);
  return fmt::format("{}[{}]", info(item.op).spelling, spell(item.operand));
}

std::string print(const Genome& genome) {
  std::string text;
  if (genome.model() != kDefaultModel)
    text = fmt::format("model {}\n{}", nameOf(genome.model()), genome.empty() ? "" : "\n");
  const size_t labelWidth = fmt::formatted_size("Gene {}", genome.size());
  const auto printRow = [&](std::string_view label, std::string_view marker, std::span<const Item> items) {
    text += fmt::format("{:{}}  {}", label, labelWidth, marker);
    for (const Item item : items) text.append(" ").append(spell(item));
    text += '\n';
  };
  for (uint32_t index = 0; index < genome.size(); ++index) {
    printRow(fmt::format("Gene {}", index + 1), "C:", genome[index].atoms);
    printRow("", "E:", genome[index].commands);
  }
  return text;
}

// After the model's mark, each gene is its number of items, and then two words for each item: its operation
// with its range, and its operand.
std::vector<uint32_t> encode(const Genome& genome) {
  std::vector<uint32_t> words;
  words.reserve(genome.size() + 2 * genome.items().size());
  if (const std::optional<uint32_t> mark = traitsOf(genome.model()).storedMark) words.push_back(*mark);
  for (const Gene gene : genome.genes()) {
    words.push_back(gene.atoms.size() + gene.commands.size());
    for (const auto items : {gene.atoms, gene.commands})
      for (const Item item : items)
        words.insert(words.end(),
                     {info(item.op).code | uint32_t{item.range} << kRangeShift, item.operand.code()});
  }
  return words;
}

std::optional<Genome> decode(std::span<const uint32_t> words) {
  Genome genome(takeModel(words));
  std::vector<Item> atoms;
  std::vector<Item> commands;
  while (!words.empty()) {
    const size_t count = words.front();
    if (count > kMaxItemsInGene || 2 * count >= words.size() || genome.size() == kMaxGenes)
      return std::nullopt;
    atoms.clear();
    commands.clear();
    for (size_t i = 1; i < 2 * count; i += 2) {
      const std::optional<Op> op = operationWithCode(words[i] % (1U << kRangeShift));
      const uint32_t range = words[i] >> kRangeShift;
      if (!op || range > kMaxRange) return std::nullopt;
      const Item item{*op, Operand::fromCode(words[i + 1]), static_cast<uint8_t>(range)};
      if (!isWellTyped(item, genome.model())) return std::nullopt;
      (info(item.op).isAtom() ? atoms : commands).push_back(item);
    }
    genome.append({atoms, commands});
    words = words.subspan(1 + 2 * count);
  }
  return genome;
}

}  // namespace neurula::ir
