#include "evolve/breeding/network_builder.hpp"

#include <algorithm>
#include <cmath>

#include "evolve/tuning/genome_numbers.hpp"

namespace neurula::evolve {

using ir::Item;
using ir::Op;
using ir::Operand;

constexpr double kMiddle = 0.5;  ///< Of the range of an activation.

NetworkBuilder::NetworkBuilder(const ir::Genome& genome, ir::Periphery periphery, bool hasTime,
                               SignalSamples& samples, Random& random)
    : editable_(genome),
      plan_(genome, Notation::Full),
      periphery_(periphery),
      hasTime_(hasTime),
      samples_(samples),
      random_(random) {}

bool NetworkBuilder::addTerm(Operand type, std::vector<Item> atoms, double gain) {
  atoms.insert(atoms.begin(), {Op::Sup, type});
  const auto isSame = [&](const EditableGenome::Gene& gene) {
    return gene.atoms == atoms && std::ranges::any_of(gene.commands, ir::isDrive);
  };
  if (std::ranges::any_of(editable_.genes, isSame)) return false;
  editable_.genes.push_back({std::move(atoms), {driveOf(gain)}});
  return true;
}

void NetworkBuilder::addDendrites(size_t type, std::span<const Operand> sources) {
  for (size_t index = 0; index < sources.size(); ++index) {
    if (index % (ir::kMaxItemsInGene / 2) == 0)
      editable_.genes.push_back({{{Op::Sup, plan_.types[type].type}}, {}});
    editable_.genes.back().commands.push_back({Op::Gdr, sources[index]});
  }
}

std::vector<size_t> NetworkBuilder::outputTypes() const {
  std::vector<size_t> outputs;
  for (size_t type = 0; type < plan_.types.size(); ++type)
    if (!plan_.types[type].actuators.empty()) outputs.push_back(type);
  return outputs;
}

std::vector<Operand> NetworkBuilder::shuffledSignals(size_t type) {
  std::vector<Operand> signals;
  for (const Operand source : plan_.types[type].sources) signals.push_back(Operand::receptor(source));
  if (hasTime_) signals.push_back(ir::kActivation);
  random_.shuffle(signals);
  return signals;
}

void NetworkBuilder::found() {
  const std::vector<Operand> inputs = inputsOf(periphery_);
  for (uint32_t actuator = 0; actuator < periphery_.actuators; ++actuator) {
    const size_t index = actuator == 0 ? 0 : plan_.addType(editable_, plan_.surestMother());
    const Operand type = plan_.types[index].type;
    editable_.genes.push_back({{{Op::Sup, type}}, {{Op::Gra, Operand(ir::Kind::ActuatorType, actuator)}}});
    addDendrites(index, inputs);
    addTerm(type, {}, kMiddle);
    for (const Operand input : inputs) addTerm(type, {{Op::Add, Operand::receptor(input)}}, 0);
  }
}

void NetworkBuilder::addHiddenCell() {
  constexpr size_t kMostSources = 16;
  constexpr double kSpread = 0.5, kLeastDeviation = 0.05;
  for (const size_t output : outputTypes()) {
    std::vector<Operand> sources = plan_.types[output].sources;
    std::erase_if(sources, [](Operand source) { return source.is(ir::kNeuronTypes); });
    random_.shuffle(sources);
    sources.resize(std::min(sources.size(), kMostSources));
    std::ranges::sort(sources);

    const size_t index = plan_.addType(editable_, plan_.surestMother());
    const Operand cell = plan_.types[index].type;
    addDendrites(index, sources);
    // The constant comes first, and then takes up the usual level of each term.
    double constant = hasTime_ ? kMiddle : kMiddle + kSpread * drawNormal(random_);
    const size_t first = editable_.genes.size();
    addTerm(cell, {}, 0);
    for (const Operand source : sources) {
      const Operand signal = Operand::receptor(source);
      const Sample usual = summaryOf(samples_.of(signal));
      const double gain = kSpread * drawNormal(random_) / std::max(usual.deviation(), kLeastDeviation) /
                          std::sqrt(sources.size());
      addTerm(cell, {{Op::Add, signal}}, gain);
      constant -= gain * usual.mean();
    }
    if (hasTime_) addTerm(cell, {{Op::Add, ir::kActivation}}, 0);
    editable_.genes[first].commands = {driveOf(constant)};

    const Operand target = plan_.types[output].type;
    addDendrites(output, std::array{cell});
    addTerm(target, {}, 0);
    addTerm(target, {{Op::Add, Operand::receptor(cell)}}, 0);
    if (hasTime_) addTerm(target, {{Op::Add, ir::kActivation}}, 0);
  }
}

void NetworkBuilder::addProducts() {
  constexpr size_t kMostProducts = 16;
  for (const size_t output : outputTypes()) {
    const Operand type = plan_.types[output].type;
    std::vector<Operand> signals = shuffledSignals(output);
    signals.resize(std::min(signals.size(), kMostProducts));
    std::vector<std::pair<Operand, Operand>> pairs;
    for (const Operand a : signals)
      for (const Operand b : signals)
        if (a < b || (a == b && !samples_.isBinary(a))) pairs.emplace_back(a, b);
    random_.shuffle(pairs);

    addTerm(type, {}, 0);
    for (size_t added = 0; const auto& [a, b] : pairs) {
      for (const Operand factor : {a, b}) addTerm(type, {{Op::Add, factor}}, 0);
      if (addTerm(type, {{Op::Add, a}, {Op::Mul, b}}, 0) && ++added == kMostProducts) break;
    }
  }
}

void NetworkBuilder::addThresholds() {
  constexpr size_t kThresholds = 4;
  for (const size_t output : outputTypes()) {
    const Operand type = plan_.types[output].type;
    std::vector<Operand> signals = shuffledSignals(output);
    std::erase_if(signals, [&](Operand signal) { return samples_.isBinary(signal); });
    addTerm(type, {}, 0);
    for (size_t index = 0; index < kThresholds && !signals.empty(); ++index) {
      const Operand signal = signals[index % signals.size()];
      addTerm(type, {{Op::Add, signal}, {Op::Sub, levelOf(random_.pick(samples_.of(signal)))}}, 0);
    }
  }
}

}  // namespace neurula::evolve
