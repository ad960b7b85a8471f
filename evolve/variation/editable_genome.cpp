#include "evolve/variation/editable_genome.hpp"

#include <algorithm>
#include <bitset>

namespace neurula::evolve {

ir::Operand selectedType(std::span<const ir::Item> atoms) {
  const auto selector = std::ranges::find(atoms, ir::Op::Sup, &ir::Item::op);
  return selector == atoms.end() ? ir::Operand() : selector->operand;
}

void EditableGenome::assign(const ir::Genome& genome) {
  model = genome.model();
  genes.resize(genome.size());
  for (uint32_t index = 0; index < genome.size(); ++index) {
    const auto [atoms, commands] = genome[index];
    genes[index].atoms.assign(atoms.begin(), atoms.end());
    genes[index].commands.assign(commands.begin(), commands.end());
  }
}

ir::Genome EditableGenome::toGenome() const {
  size_t items = 0;
  for (const Gene& gene : genes) items += gene.size();
  ir::Genome genome(model);
  genome.reserve(genes.size(), items);
  for (const Gene& gene : genes)
    if (!gene.commands.empty() && gene.size() <= ir::kMaxItemsInGene)
      genome.append({gene.atoms, gene.commands});
  return genome;
}

ir::Operand EditableGenome::fresh(ir::Kind kind) const {
  std::bitset<ir::kMaxSubstrateIndex + 2> named;
  for (const Gene& gene : genes)
    for (const std::vector<ir::Item>* items : {&gene.atoms, &gene.commands})
      for (const ir::Item item : *items)
        if (item.operand.is(kind)) named[item.operand.index()] = true;
  uint32_t index = kind == ir::Kind::Transmitter ? 1 : 0;
  while (index < ir::kMaxSubstrateIndex && named[index]) ++index;
  return ir::Operand(kind, index);
}

}  // namespace neurula::evolve
