#include "evolve/lattice/strip.hpp"

#include <algorithm>

#include "compiler/ir/optimise.hpp"
#include "evolve/tuning/genome_numbers.hpp"
#include "evolve/variation/editable_genome.hpp"

namespace neurula::evolve {
namespace {

/// Makes one command of a gene's `EXT`s and `INH`s, unless they are in the paper's notation, with no gain.
void sumGains(std::vector<ir::Item>& commands) {
  const auto hasGain = [](ir::Item command) { return isDrive(command) && command.gain() != 1; };
  if (std::ranges::count_if(commands, ir::isDrive) < 2 || std::ranges::none_of(commands, hasGain)) return;
  double sum = 0;
  for (const ir::Item command : commands) sum += isDrive(command) ? numberOf(command) : 0;
  std::erase_if(commands, ir::isDrive);
  commands.push_back(driveOf(sum));
}

/// Puts each type's genes together, and makes one gene of those with the same condition.
EditableGenome arranged(EditableGenome editable) {
  for (EditableGenome::Gene& gene : editable.genes) {
    std::ranges::stable_partition(gene.atoms,
                                  [](ir::Item atom) { return info(atom.op).role == ir::Role::TypeGuard; });
    if (gene.atoms.empty()) gene.atoms.push_back({ir::Op::Noc});
  }
  std::ranges::stable_sort(editable.genes, {}, [](const EditableGenome::Gene& gene) {
    return std::pair(gene.atoms.front().op == ir::Op::Sup, selectedType(gene.atoms));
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
  for (EditableGenome::Gene& gene : merged.genes) sumGains(gene.commands);
  return merged;
}

class Stripper {
 public:
  Stripper(const ir::Genome& genome, const std::function<bool(const ir::Genome&)>& accepts,
           const Optimiser& optimised)
      : accepts_(accepts), optimised_(optimised), acceptedHash_(canonicalHash(optimised(genome))) {}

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
    for (EditableGenome::Gene& gene : editable.genes) {
      while (cancelOpposites(editable, gene)) continue;  // Merging can bring opposites together.
      if (gene.atoms.empty()) gene.atoms.push_back({ir::Op::Noc});
    }
    return editable.toGenome();
  }

 private:
  bool isAsGood(const EditableGenome& editable) {
    const ir::Genome genome = editable.toGenome();
    const uint64_t hash = canonicalHash(optimised_(genome));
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
  const Optimiser& optimised_;
  uint64_t acceptedHash_;
};

}  // namespace

ir::Genome stripGenome(const ir::Genome& genome, const std::function<bool(const ir::Genome&)>& accepts,
                       const Optimiser& optimised) {
  constexpr size_t kMostItems = 5000;  // Each removal costs a pass over the genome.
  return genome.items().size() > kMostItems
             ? genome
             : Stripper(genome, accepts, optimised).strip(EditableGenome(genome));
}

}  // namespace neurula::evolve
