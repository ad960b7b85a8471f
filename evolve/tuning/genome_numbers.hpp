// A genome's numbers as a point that an evolution strategy can move. A gain is signed: above 0 it is an
// `EXT`, and below it an `INH`. The other numbers are those that atoms read.
#pragma once

#include <span>
#include <vector>

#include "evolve/tuning/evolution_strategy.hpp"
#include "evolve/tuning/signal_samples.hpp"

namespace neurula::evolve {

/// The `EXT` or `INH` with this signed gain, rounded to four decimals so that people can read it.
ir::Item driveOf(double gain);
/// A number from 0 to 1 for an atom, rounded in the same way.
ir::Operand levelOf(double level);

/// Whether an item has a number to tune.
bool hasNumber(ir::Item item);
/// The number of an item that has one, and that item with another.
float numberOf(ir::Item item);
ir::Item withNumber(ir::Item item, double number);

/// Where a number stands in a genome.
struct NumberPlace {
  uint32_t gene;
  uint32_t item;  ///< An index into `Genome::items`.
};

/// The numbers of the genes that drive an activation or make an internal protein. Those of other genes are
/// chances of growth, which small changes would only make unreliable.
std::vector<NumberPlace> numbersIn(const ir::Genome& genome);

/// How far a strategy's first samples lie from its start.
struct FirstSteps {
  float size;  ///< About how much they change each neuron's activation.
  /// How much of its even share of that goes to a neuron's constant drive.
  float shareOfConstant = 1;
};

/// Some of a genome's numbers, with the strategy that tunes them.
class NumberBlock {
 public:
  NumberBlock() = default;
  /// The strategy starts from the genome's own numbers. Its first steps are in directions that `samples` show
  /// to be independent. So a gain moves less where its signal varies more, and the neuron's constant drive
  /// makes up for the signal's usual level.
  NumberBlock(const ir::Genome& genome, std::span<const NumberPlace> places, SignalSamples& samples,
              FirstSteps steps);

  EvolutionStrategy& strategy() { return strategy_; }
  const EvolutionStrategy& strategy() const { return strategy_; }
  size_t size() const { return items_.size(); }

  /// Writes a point of the strategy into a copy of the genome's items.
  void write(std::span<const float> point, std::span<ir::Item> items) const;
  /// How strongly a point's gains respond to their signals: the sum of the variances that each one causes.
  double steepness(std::span<const float> point) const;

  /// Whether it could have been made for this genome.
  bool isValid(const ir::Genome& genome) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(items_, variances_, strategy_);
  }

 private:
  std::vector<uint32_t> items_;
  std::vector<float> variances_;  ///< Of each gain's gene, and 0 for a constant or an atom's number.
  EvolutionStrategy strategy_;
};

/// The genome with other items, which are of the same kinds, in the places of its own.
ir::Genome withItems(const ir::Genome& genome, std::span<const ir::Item> items);

}  // namespace neurula::evolve
