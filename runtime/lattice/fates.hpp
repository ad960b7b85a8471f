#pragma once

#include "runtime/lattice/cones.hpp"
#include "runtime/lattice/draws.hpp"

namespace neurula {

/// Injury, death and movement. An organism that can meet any of them keeps its neurons packed, so a neuron
/// that moves keeps its lane, and one that is born takes the lane of one that died.
class Fates {
 public:
  Fates(const TissueContext& context, Cells& cells, Fields& fields, Synapses& synapses, Cones& cones);

  /// Whether any neuron of this program can be removed or move in the context.
  bool threaten(const ir::Program& program) const {
    return !program.fates.empty() || !context_.tissue().injuries.empty();
  }
  void reset(const ir::Program& program);

  /// Removes the neurons that are injured at the start of this step, and returns whether there were any.
  bool injure(const RngKey& rngKey);

  /// How many neurons injuries have removed in this life.
  uint64_t injured() const { return injured_; }

  void draw(const KernelRows& rows, Interval chunk, const RngKey& rngKey) {
    draws_.draw(cells_, rows, chunk, rngKey);
  }
  bool pending() const { return !draws_.empty(); }
  /// Carries out `DIE` and then `MOV`, before the fields diffuse. Returns whether anything changed.
  bool fulfil();
  /// After the fields have diffused: those that died or moved emitted at their old sites in this step.
  void moveEmitters();

 private:
  struct Departure {
    Site site;
    uint32_t type;
  };

  void remove(CellId neuron);
  void climb(CellId neuron, uint32_t field);

  const TissueContext& context_;
  Cells& cells_;
  Fields& fields_;
  Synapses& synapses_;
  Cones& cones_;
  const ir::Program* program_ = nullptr;
  uint64_t injured_ = 0;
  Draws draws_;
  std::vector<Departure> departures_;
  std::vector<CellId> movers_;
};

}  // namespace neurula
