#include "runtime/embryo/inspection.hpp"

namespace neurula::embryo {

uint32_t Inspection::Gene::cells() const {
  uint32_t all = 0;
  for (const auto& [type, count] : cellsByType) all += count;
  return all;
}

Inspection::Inspection(const ir::Genome& genome, std::shared_ptr<const World> itsWorld, uint64_t seed,
                       const Engine& engine)
    : world(std::move(itsWorld)), genes(genome.size()) {
  std::vector<std::vector<bool>> firedIn(genes.size());
  const auto watch = [&](uint32_t step, const Embryo& embryo) {
    stages.emplace_back(embryo.cells().begin(), embryo.cells().end());
    for (uint32_t index = 0; index < genes.size() && step < world->settings.growthSteps; ++index) {
      Gene& gene = genes[index];
      float& strongest = gene.strongest.emplace_back();
      for (const Embryo::Cell& cell : embryo.cells()) {
        const float value = embryo.geneValue(index, cell);
        if (value == 0) continue;
        strongest = std::max(strongest, value);
        if (gene.cellsByType.empty()) gene.firstStep = step;
        gene.lastStep = step;
        firedIn[index].resize(std::max<size_t>(firedIn[index].size(), cell.id + 1));
        if (!firedIn[index][cell.id]) ++gene.cellsByType[cell.type];
        firedIn[index][cell.id] = true;
      }
    }
  };
  Simulator simulator(world);
  network = simulator.grow(Executable(genome, engine, ir::Exposure::Genes), seed, watch);
  outcome =
      simulator.outcomeOf(network, simulator.train({&network, 1}, {&seed, 1}, {.curve = &curve}).front());
}

const Embryo::Cell& Inspection::source(uint32_t index) const {
  return stages.back()[index < network.inputs ? index : index + network.outputs];
}

const Embryo::Cell& Inspection::target(uint32_t index) const {
  return index < network.hidden ? source(network.inputs + index)
                                : stages.back()[network.inputs + index - network.hidden];
}

}  // namespace neurula::embryo
