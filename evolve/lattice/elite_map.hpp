#pragma once

#include "evolve/diversity/measures.hpp"
#include "evolve/lattice/individual.hpp"

namespace neurula::evolve {

/// A genome with the means of its lives, and of its measures in them.
struct Elite {
  /// The mean of a measure over the lives that gave it a value.
  struct Mean {
    float value = 0;
    uint32_t lives = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(value, lives);
    }
  };

  Individual individual;
  std::vector<Mean> means;  ///< By measure.
  uint32_t passed = 0;      ///< How many of its lives met the goal.

  /// Takes one more life, whose readings are those of the `measures`' probes.
  void record(const Assessment& life, const Measures& measures, Noise& noise);
  /// The mean of a measure. Nothing where most of its lives gave that no value.
  Reading reading(size_t measure) const;
  /// Whether an island with these measures and this evaluator could have made it.
  bool isValid(const Measures& measures, const Evaluator& evaluator) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(individual, means, passed);
  }
};

/// The best genome in each cell of a grid over some measures. The grid has no bounds, so only cells that have
/// been reached take room. A genome's merit allows for how few lives it has had.
class EliteMap {
 public:
  using Cell = std::array<int32_t, Measures::kMost>;

  /// A view of `elites`, which it keeps in the order of their cells, and at most `capacity` of. The
  /// references must outlive it.
  EliteMap(std::vector<Elite>& elites, size_t capacity, const Measures& measures, const Noise& noise,
           const Goal& goal)
      : elites_(elites), capacity_(capacity), measures_(measures), noise_(noise), goal_(goal) {}

  std::span<const Elite> elites() const { return elites_; }
  Cell cellOf(const Elite& elite) const;
  /// Null where the cell is empty.
  const Elite* at(const Cell& cell) const;
  /// Higher is better. Meeting the goal outranks any error, and one standard error counts as luck.
  double merit(const Elite& elite) const;
  /// Those with more merit than all in the cells before theirs. With one measure, a cost, that is the front.
  std::vector<const Elite*> front() const;

  /// Whether further lives could yet show a genome to be as good as the one that holds its cell.
  bool mayWin(const Elite& challenger) const;
  /// Gives a genome its cell unless the holder has more merit, or as much with less bulk. In a full map, a
  /// new cell takes the place of the worst. Returns whether it got in, and is better than what was there.
  bool admit(Elite challenger);
  /// Removes the elite with this genome, and returns it.
  std::optional<Elite> take(const ir::Genome& genome);

 private:
  std::vector<Elite>::iterator placeOf(const Cell& cell) const;
  double doubt(const Elite& elite) const;

  std::vector<Elite>& elites_;
  size_t capacity_;
  const Measures& measures_;
  const Noise& noise_;
  const Goal& goal_;
};

}  // namespace neurula::evolve
