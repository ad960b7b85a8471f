#include "compiler/ir/genome.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace neurula::ir {
namespace {

/// Starts the words of an embryo's genome, and is no gene's length.
constexpr uint32_t kEmbryoMark = ~uint32_t{0};

bool isWellTyped(Item item, Model model) {
  const Operand operand = item.operand;
  if (operand == Operand::number(operand.value()))
    return info(item.op).role == Role::Arithmetic && operand.value() <= 1;
  const Operation& operation = info(item.op, model);
  if (operand.code() > kRangeExponent.code() || !operation.isInModel || !operand.is(operation.operand.kinds))
    return false;
  if (operand.is(Kind::Number)) return false;  // Its kind's bits, with no value.
  if (operand.is(Kind::Axis)) return operand.index() < kAxes;
  if (operand.is({Kind::StemType, Kind::RewardType, Kind::Activation, Kind::None}))
    return operand.index() == 0;
  return operand.index() <= kMaxSubstrateIndex + (operand.is(Kind::Transmitter) ? 1 : 0);
}

}  // namespace

void Genome::append(Gene gene) {
  const auto atoms = static_cast<uint32_t>(items_.size());
  const auto commands = static_cast<uint32_t>(atoms + gene.atoms.size());
  for (const Item& atom : gene.atoms) items_.push_back(atom);
  for (const Item& command : gene.commands) items_.push_back(command);
  extents_.push_back({atoms, commands, static_cast<uint32_t>(items_.size())});
}

void Genome::reserve(size_t genes, size_t items) {
  extents_.reserve(genes);
  items_.reserve(items);
}

bool Periphery::has(Operand operand) const {
  switch (operand.kind()) {
    case Kind::SensorType: return operand.index() < sensors;
    case Kind::ActuatorType: return operand.index() < actuators;
    case Kind::RewardType: return rewardSensor;
    default: return true;
  }
}

void Periphery::include(Operand operand) {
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
  return fmt::format("{}[{}]", info(item.op).spelling, spell(item.operand));
}

std::string print(const Genome& genome) {
  std::string text = genome.model() == Model::Embryo ? "model embryo\n\n" : "";
  if (genome.empty() && !text.empty()) text.pop_back();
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

// Each gene is its number of items, and then the operation and the operand of each.
std::vector<uint32_t> encode(const Genome& genome) {
  std::vector<uint32_t> words;
  words.reserve(genome.size() + 2 * genome.items().size());
  if (genome.model() == Model::Embryo) words.push_back(kEmbryoMark);
  for (const Gene gene : genome.genes()) {
    words.push_back(gene.atoms.size() + gene.commands.size());
    for (const auto items : {gene.atoms, gene.commands})
      for (const Item item : items)
        words.insert(words.end(), {static_cast<uint32_t>(item.op), item.operand.code()});
  }
  return words;
}

std::optional<Genome> decode(std::span<const uint32_t> words) {
  const bool isEmbryo = !words.empty() && words.front() == kEmbryoMark;
  words = words.subspan(isEmbryo ? 1 : 0);
  Genome genome(isEmbryo ? Model::Embryo : Model::Lattice);
  std::vector<Item> atoms;
  std::vector<Item> commands;
  while (!words.empty()) {
    const size_t count = words.front();
    if (count > kMaxItemsInGene || 2 * count >= words.size() || genome.size() == kMaxGenes)
      return std::nullopt;
    atoms.clear();
    commands.clear();
    for (size_t i = 1; i < 2 * count; i += 2) {
      if (words[i] >= kOperations.size()) return std::nullopt;
      const Item item{static_cast<Op>(words[i]), Operand::fromCode(words[i + 1])};
      if (!isWellTyped(item, genome.model())) return std::nullopt;
      (info(item.op).isAtom() ? atoms : commands).push_back(item);
    }
    genome.append({atoms, commands});
    words = words.subspan(1 + 2 * count);
  }
  return genome;
}

}  // namespace neurula::ir
