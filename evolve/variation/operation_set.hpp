#pragma once

#include <algorithm>
#include <bitset>
#include <initializer_list>

#include "evolve/variation/editable_genome.hpp"
#include "support/settings.hpp"

namespace neurula::evolve {

/// The operations of the lattice model that a search may use. Whatever writes genomes writes them freely, and
/// then has them `conform`.
class OperationSet {
 public:
  /// It has every operation.
  OperationSet() { members_.set(); }
  /// Reads `all`, or spellings between commas or spaces. A list with no atom leaves the atoms free, and one
  /// with no command the commands. Throws `Error`.
  static OperationSet parse(const Assignment& assignment);
  /// What `parse` reads. Equal sets have equal texts.
  std::string text() const;

  bool has(ir::Op op) const { return members_[static_cast<size_t>(op)]; }
  bool hasAll(std::initializer_list<ir::Op> ops) const {
    return std::ranges::all_of(ops, [&](ir::Op op) { return has(op); });
  }
  /// The first operation in the genome that is not in the set.
  std::optional<ir::Op> firstStranger(const ir::Genome& genome) const;

  /// Gives each atom that reads a level, and is not in the set, the most similar operation that is. It
  /// removes all other items that are not in the set.
  void conform(EditableGenome& editable) const;
  /// Throws `Error`, with what is missing, where no genome of these operations could serve the periphery.
  void requireEnoughFor(ir::Periphery periphery) const;

 private:
  std::bitset<static_cast<size_t>(ir::Op::Count)> members_;
};

}  // namespace neurula::evolve
