#include "evolve/lattice/strip.hpp"

#include <algorithm>

#include "compiler/ir/optimise.hpp"
#include "evolve/variation/editable_genome.hpp"

namespace neurula::evolve {
namespace {

ir::Operand selectedType(const EditableGenome::Gene& gene) {
  const auto selector = std::ranges::find(gene.atoms, ir::Op::Sup, &ir::Item::op);
  return selector == gene.atoms.end() ? ir::Operand::fromCode(0) : selector->operand;
}

/// Puts each type's genes together, and makes one gene of those with the same condition.
EditableGenome arranged(EditableGenome editable) {
  for (EditableGenome::Gene& gene : editable.genes) {
    std::ranges::stable_partition(gene.atoms,
                                  [](ir::Item atom) { return info(atom.op).role == ir::Role::TypeGuard; });
    if (gene.atoms.empty()) gene.atoms.push_back({ir::Op::Noc});
  }
  std::ranges::stable_sort(editable.genes, {}, [](const EditableGenome::Gene& gene) {
    return std::pair(gene.atoms.front().op == ir::Op::Sup, selectedType(gene));
  });
  EditableGenome merged;
  for (EditableGenome::Gene& gene : editable.genes) {
    const auto same = std::ranges::find(merged.genes, gene.atoms, &EditableGenome::Gene::atoms);
    if (same == merged.genes.end() || same->size() + gene.size() > ir::kMaxItemsInGene) {
      merged.genes.push_back(std::move(gene));
    } else {
      same->commands.insert(same->commands.end(), gene.commands.begin(), gene.commands.end());
    }
  }
  return merged;
}

uint64_t behaviourHash(const ir::Genome& genome) {
  return canonicalHash(optimise(genome, ir::Observed::Behaviour));
}

class Stripper {
 public:
  Stripper(const ir::Genome& genome, const std::function<bool(const ir::Genome&)>& accepts)
      : accepts_(accepts), acceptedHash_(behaviourHash(genome)) {}

  ir::Genome strip(EditableGenome editable) {
    for (bool thinned = true; thinned;) {
      thinned = thin(editable, editable.genes, 1);
      for (EditableGenome::Gene& gene : editable.genes) {
        thinned |= cancelOpposites(editable, gene);
        thinned |= thin(editable, gene.commands, 1);
        thinned |= thin(editable, gene.atoms, 0);
      }
    }
    const EditableGenome tidy = arranged(EditableGenome(editable.toGenome()));
    if (isAsGood(tidy)) editable = tidy;
    for (EditableGenome::Gene& gene : editable.genes)  // Merging can bring opposites together.
      while (cancelOpposites(editable, gene)) continue;
    return editable.toGenome();
  }

 private:
  bool isAsGood(const EditableGenome& editable) {
    const ir::Genome genome = editable.toGenome();
    const uint64_t hash = behaviourHash(genome);
    if (genome.empty() || (hash != acceptedHash_ && !accepts_(genome))) return false;
    acceptedHash_ = hash;
    return true;
  }

  /// Tries the genome without each element of one of its lists, last first.
  template <class T>
  bool thin(EditableGenome& editable, std::vector<T>& list, size_t fewest) {
    bool thinned = false;
    for (auto index = std::ssize(list); index-- > 0 && list.size() > fewest;) {
      T removed = std::move(list[index]);
      list.erase(list.begin() + index);
      if (isAsGood(editable)) {
        thinned = true;
      } else {
        list.insert(list.begin() + index, std::move(removed));
      }
    }
    return thinned;
  }

  /// An `EXT` and an `INH` in one gene may each be needed only because of the other.
  bool cancelOpposites(EditableGenome& editable, EditableGenome::Gene& gene) {
    const std::vector<ir::Item> before = gene.commands;
    for (const ir::Op op : {ir::Op::Ext, ir::Op::Inh})
      if (const auto found = std::ranges::find(gene.commands, op, &ir::Item::op);
          found != gene.commands.end())
        gene.commands.erase(found);
    if (gene.commands.size() + 2 == before.size() && isAsGood(editable)) return true;
    gene.commands = before;
    return false;
  }

  const std::function<bool(const ir::Genome&)>& accepts_;
  uint64_t acceptedHash_;
};

}  // namespace

ir::Genome stripGenome(const ir::Genome& genome, const std::function<bool(const ir::Genome&)>& accepts) {
  constexpr size_t kMostItems = 5000;  // Each removal costs a pass over the genome.
  return genome.items().size() > kMostItems ? genome
                                            : Stripper(genome, accepts).strip(EditableGenome(genome));
}

}  // namespace neurula::evolve
