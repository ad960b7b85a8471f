// The paper's ways of varying a genome, and a few as small. None can make one that is ill typed.
#pragma once

#include "evolve/variation/editable_genome.hpp"
#include "support/random.hpp"

namespace neurula::evolve {

/// The kinds of change that a lineage records, each as a bit.
// clang-format off
enum class Change : uint8_t {
  Founder, Crossover, PointMutation, GeneInserted, GeneDeleted, GeneDoubled, ItemInserted, ItemDeleted,
  Response, Relay, Wire, Guard, Memory, Gain, GeneBorrowed, Variant, Correction, Count, Bump, Tuning, HiddenCell, Products,
  Thresholds, FieldWire, Mark, Region, Division,
};
// clang-format on

constexpr uint32_t bitOf(Change change) { return 1U << static_cast<unsigned>(change); }
std::string describeChanges(uint32_t changes);

/// The substrates that a new operand is drawn from.
class Palette {
 public:
  /// The periphery's types, `cpt`, `eNT`, every axis and exponent, and the first `variety` of each other
  /// kind.
  Palette(ir::Periphery periphery, uint32_t variety, ir::Model model = ir::kDefaultModel);

  /// The model whose operations go with these operands.
  ir::Model model() const { return model_; }

  void add(ir::Operand substrate);
  void addAllOf(const ir::Genome& genome);
  /// `kinds` must not be a number alone.
  ir::Operand draw(ir::KindSet kinds, Random& random) const;

 private:
  ir::Model model_;
  std::vector<ir::Operand> substrates_;
};

ir::Item randomItem(bool atom, const Palette& palette, Random& random);
EditableGenome::Gene randomGene(const Palette& palette, Random& random);

/// Changes the operation or the operand, never both. Does nothing where neither has an alternative.
void mutatePoint(ir::Item& item, const Palette& palette, Random& random);

/// Makes one change of the given kind, from `PointMutation` to `ItemDeleted`, at a random place.
void mutate(EditableGenome& editable, Change change, const Palette& palette, Random& random);

/// A copy with so many changes, each of any of those kinds. New items draw on the genome's own substrates
/// too.
ir::Genome mutated(const ir::Genome& genome, ir::Periphery periphery, uint32_t changes, Random& random);

/// Cuts only between genes, inside the parents' overlap, at each place with the same chance.
EditableGenome crossOver(const ir::Genome& first, const ir::Genome& second, double meanCuts, Random& random);

}  // namespace neurula::evolve
