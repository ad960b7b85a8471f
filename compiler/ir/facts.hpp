// What can be known of a genome without living it: which cell types arise, which substrates can be present,
// and where each gene can fire. It holds in every world that has the cells that the genome names.
#pragma once

#include <vector>

#include "compiler/ir/genome.hpp"
#include "compiler/ir/substrate_map.hpp"

namespace neurula::ir {

/// A set of situations that a neuron can be in: one bit for each type in its first step, when it has no
/// internal proteins, and one for each type in any later step. Past 31 types, the rest share their bits.
using Contexts = uint64_t;
inline constexpr Contexts kNewborn = 0xFFFF'FFFF;
inline constexpr Contexts kAdult = ~kNewborn;
inline constexpr Contexts kEverywhere = kNewborn | kAdult;

/// Bounds on a value in [0, 1].
struct Range {
  Contexts positive = 0;  ///< Where it can be above 0.
  Contexts partial = 0;   ///< Where it can be below 1.

  static constexpr Range exactly(float value) {
    return {value > 0 ? kEverywhere : 0, value < 1 ? kEverywhere : 0};
  }
  /// The value, if it is 0 throughout `scope` or 1 throughout.
  std::optional<float> constantIn(Contexts scope) const {
    if ((positive & scope) == 0) return 0;
    if ((partial & scope) == 0) return 1;
    return std::nullopt;
  }
  friend bool operator==(const Range&, const Range&) = default;
};

/// The running value after an atom whose operand is in the range `x`.
Range applyAtom(Op op, Range value, Range x);

/// Whether the gene has `NNY[substrate]`, so that the substrate's level is 0 wherever the gene fires.
bool requiresAbsence(Gene gene, Operand substrate);

/// An abstract interpretation, run to its least fixed point with all contexts at once.
class Facts {
 public:
  explicit Facts(const Genome& genome);

  Model model() const { return model_; }
  /// The contexts that can arise.
  Contexts living() const { return living_; }
  /// None for a type that no neuron can have.
  Contexts contextsOf(Operand type) const { return state_.get(type).contexts; }
  /// 1 where the neuron is of this type, and 0 elsewhere.
  Range membership(Operand type) const;
  Range level(Operand operand) const;
  /// A gene's value c.
  Range value(uint32_t gene) const { return entries_[gene].value; }
  Contexts expressedIn(uint32_t gene) const { return value(gene).positive & living_; }
  /// The living contexts that pass the gene's `SUP` and `NSUP` atoms.
  Contexts scopeOf(Gene gene) const;

  /// Whether a substrate can be present anywhere. A transmitter is present when a synapse carries it.
  bool exists(Operand substrate) const;
  /// Whether a cone for the substrate can make a synapse. One that has nothing to follow ends where it
  /// started, and another cell can be there if its own has moved.
  bool canWire(Operand substrate) const { return hasMoves_ || exists(substrate); }
  bool canDivide() const { return canDivide_; }
  /// Whether any neuron's activation can rise above 0.
  bool excitable() const { return excitable_ != 0; }

 private:
  struct Substrate {
    Contexts contexts = 0;  ///< For a neuron type.
    Contexts madeIn = 0;    ///< Where `PRD`, `SPL` or `DFN` can be expressed with it.
  };

  /// A set of substrates, in which several share a bit.
  using Topics = uint64_t;

  /// What the analysis keeps of a gene between passes.
  struct Entry {
    Range value;
    Contexts recorded = 0;  ///< Where it was expressed when its commands were last taken into account.
    Topics reads = 0;       ///< In its atoms, and by its cones.
    bool makesProtein = false;
  };

  void survey(const Genome& genome);
  Range evaluate(Gene gene) const;
  void record(Gene gene, Contexts expressed);
  bool propagate(const Genome& genome, Topics stale);
  void narrowSaturation(const Genome& genome);
  void assumeAnything(const Genome& genome);

  Model model_;
  SubstrateMap<Substrate> state_;
  /// For an internal protein, the adult contexts in which its level is sure to be 1.
  SubstrateMap<Contexts> saturated_;
  std::vector<Entry> entries_;
  Topics changed_ = 0;  ///< The substrates whose levels have changed in this pass.
  Contexts shared_ = 0;
  Contexts living_ = 0;
  Contexts excitable_ = 0;
  bool wired_ = false;
  bool hasMoves_ = false;
  bool canDivide_ = false;
};

}  // namespace neurula::ir
