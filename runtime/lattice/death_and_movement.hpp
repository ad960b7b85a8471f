#pragma once

#include "runtime/lattice/chance_events.hpp"
#include "runtime/lattice/cones.hpp"

namespace neurula {

/// Injury, death and movement. An organism that can meet any of them keeps its neurons packed, so a neuron
/// that moves keeps its lane, and one that is born takes the lane of one that died.
class DeathAndMovement {
 public:
  DeathAndMovement(const TissueContext& context, Cells& cells, Fields& fields, Synapses& synapses,
                   Cones& cones);

  /// Whether any neuron of this program can be removed or move in this tissue.
  bool canHappen(const ir::Program& program) const {
    return !program.fates.empty() || !context_.tissue().injuries.empty();
  }
  void reset(const ir::Program& program, uint64_t seed);
  /// Those of this life, in order of step.
  const std::vector<Injury>& injuries() const { return injuries_; }

  /// Removes the neurons that are injured at the start of this step, and returns whether there were any.
  bool injure(const RngKey& rngKey);

  /// What injuries have done in a life so far.
  struct Toll {
    uint64_t removed = 0;
    std::optional<CellId> firstRegrown;  ///< The next id at the time of the first injury.
  };
  const Toll& toll() const { return toll_; }
  void setToll(const Toll& toll) { toll_ = toll; }

  void draw(const KernelRows& rows, Interval chunk, const RngKey& rngKey) {
    events_.draw(cells_, rows, chunk, rngKey);
  }
  bool anyFired() const { return !events_.empty(); }
  /// Carries out the `DIE` and then the `MOV` commands that fired. Returns whether any neuron died or moved.
  bool apply();
  /// Tells the fields which sites were left and entered. Call it after they have diffused, because a neuron
  /// emits at its old site in the step in which it dies or moves.
  void moveEmitters();

 private:
  struct Departure {
    Site site;
    uint32_t type;
  };

  void remove(CellId neuron);
  void moveUphill(CellId neuron, uint32_t field);

  const TissueContext& context_;
  Cells& cells_;
  Fields& fields_;
  Synapses& synapses_;
  Cones& cones_;
  const ir::Program* program_ = nullptr;
  std::vector<Injury> injuries_;
  Toll toll_;
  ChanceEvents events_;
  std::vector<Departure> departures_;
  std::vector<CellId> movers_;
};

}  // namespace neurula
