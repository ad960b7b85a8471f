#pragma once

#include "runtime/lattice/cells.hpp"

namespace neurula {

/// Knows which parts of a step would change nothing, so that the organism can leave them out. The organism
/// reports what happens, and asks before each part. No shortcut changes a bit of a life.
class Shortcuts {
 public:
  explicit Shortcuts(const TissueContext& context);

  /// Starts a life. `isMortal` says that its neurons can die or move, and so free a site.
  void reset(const ir::Program& program, bool isMortal);

  /// An input, a level that genes read, or a synapse has changed.
  void noteChangedInputs() { genesAtRest_ = false; }
  /// A neuron was born, was removed or moved.
  void noteChangedCells() {
    genesAtRest_ = false;
    cellsChanged_ = true;
  }
  /// The genes have run on a chunk of lanes, and on all those before it. `alwaysRun` says that they must run
  /// in the next step even if no neuron's state changed in this one.
  void noteExpression(const Cells& cells, const KernelRows& rows, Interval chunk, bool alwaysRun);
  /// From now on no command acts by chance.
  void noteAdulthood() {
    isAdult_ = true;
    canDivide_ = false;
  }
  /// The genes are about to run on several threads, which do not report their results.
  void noteSharedExpression();
  /// The Divide phase is over, and its daughters have the ids from `firstDaughter` on. Returns true once in a
  /// life: when no more neurons can be born of the types that are not `bornLate`.
  bool noteDivision(const Cells& cells, CellId firstDaughter) {
    return (hadNewborns_ || firstDaughter < cells.size()) && reviewFertility(cells, firstDaughter);
  }

  /// Whether cells have changed since the genes last ran.
  bool cellsChanged() const { return cellsChanged_; }
  /// Whether running the genes again would give the results that are already in the kernel's rows.
  bool genesAtRest() const { return genesAtRest_; }
  /// False only where no command can act by chance in this step, since none was expressed when the genes last
  /// ran or the organism is an adult.
  bool mayActByChance() const { return anyChanceExpressed_ && !isAdult_; }
  /// False only where no neuron can be born in the rest of the life.
  bool canDivide() const { return canDivide_; }

  /// What a look at the kernel's rows has found.
  struct Findings {
    bool stateChanged = true;
    bool anyChanceExpressed = true;
  };

 private:
  bool reviewFertility(const Cells& cells, CellId firstDaughter);
  bool anyFertileNeuronHasRoom(const Cells& cells, CellId firstDaughter) const;

  uint32_t mostLanesInspected_;  ///< An organism with more is never found to be at rest.
  const ir::Program* program_ = nullptr;
  bool isMortal_ = false;
  bool isAdult_ = false;
  ir::Contexts fertileContexts_ = 0;  ///< Those in which some `SPL` can be expressed.

  bool genesAtRest_ = false;
  bool anyChanceExpressed_ = true;
  bool cellsChanged_ = false;
  bool canDivide_ = false;
  bool earlyBirthsOver_ = false;
  bool hadNewborns_ = false;  ///< Whether the latest Divide phase added a neuron.

  std::vector<ir::Row> stateRows_;
  std::vector<ir::Row> chanceRows_;
  LaneTable<float> previousState_;
  Findings (*inspect_)(std::span<const ir::Row>, std::span<const ir::Row>, const KernelRows&, size_t, float*);
};

}  // namespace neurula
