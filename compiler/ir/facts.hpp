// What can be known of a genome without living it: which cell types arise, which substrates can be present,
// and where each gene can fire. It holds in every world that has the cells that the genome names.
#pragma once

#include <vector>

#include "compiler/ir/genome.hpp"
#include "compiler/ir/substrate_map.hpp"

namespace neurula::ir {

/// A set of situations that a neuron can be in. Each type has one bit for a newborn, which is in its first
/// step, and one for a mature neuron, which is in any later step. Past 31 types, the rest share their bits.
using Contexts = uint64_t;
inline constexpr Contexts kNewborn = 0xFFFF'FFFF;
inline constexpr Contexts kMature = ~kNewborn;
inline constexpr Contexts kEverywhere = kNewborn | kMature;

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
  /// What an atom reads for the operand.
  Range level(Operand operand) const;
  /// A gene's value c.
  Range value(uint32_t gene) const { return genes_[gene].value; }
  /// The living contexts in which the gene's value can be above 0.
  Contexts expressedIn(uint32_t gene) const { return value(gene).positive & living_; }
  /// The living contexts that pass the gene's `SUP` and `NSUP` atoms.
  Contexts scopeOf(Gene gene) const;

  /// Whether a substrate can be present anywhere. A transmitter is present when a synapse carries it, and a
  /// receptor when its cells can send a signal over one.
  bool exists(Operand operand) const;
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
    bool isGiven = false;   ///< Whether `GIV` can be, so that any neuron may have it from birth.
  };

  /// A set of substrates, in which several share a bit. It tells which genes need to be evaluated again.
  using SubstrateMask = uint64_t;

  /// What the analysis keeps of a gene between passes.
  struct GeneState {
    Range value;
    Contexts recorded = 0;      ///< Where it was expressed when its commands were last taken into account.
    SubstrateMask reads = 0;    ///< In its atoms, and by its cones.
    bool makesProtein = false;  ///< An internal one that might saturate.
  };

  void initialise(const Genome& genome);
  Range evaluate(Gene gene) const;
  void recordEffect(Item command, Contexts expressed);
  bool propagate(const Genome& genome, SubstrateMask stale);
  void narrowSaturation(const Genome& genome);
  void assumeAnything(const Genome& genome);

  Model model_;
  SubstrateMap<Substrate> state_;
  /// For an internal protein, the mature contexts in which its level is sure to be 1.
  SubstrateMap<Contexts> saturated_;
  std::vector<GeneState> genes_;
  SubstrateMask changed_ = 0;  ///< The substrates whose levels have changed in this pass.
  Contexts shared_ = 0;        ///< The bits that stand for more than one type.
  Contexts living_ = 0;
  Contexts excitable_ = 0;  ///< Where the activation can be raised.
  bool wired_ = false;      ///< A synapse can be made.
  bool hasMoves_ = false;
  bool canDivide_ = false;
};

}  // namespace neurula::ir
