#pragma once

#include "runtime/lattice/cells.hpp"

namespace neurula {

/// What one run of the kernel came to. Most of a life is spent at a fixed point with nothing left to grow,
/// and knowing that lets an organism skip nearly all of a step.
class Activity {
 public:
  struct Findings {
    bool stateChanged = true;  ///< False only where it is sure that no neuron's state did.
    bool chancesTaken =
        true;  ///< False only where it is sure that no neuron expressed `SPL`, `GDR` or `GRA`.
  };

  explicit Activity(const TissueContext& context);
  void reset(const ir::Program& program);

  /// Call it after every run of the kernel. It looks only at small packed organisms.
  Findings inspect(const Cells& cells, const KernelRows& rows) {
    if (cells.isSpread() || cells.lanes().end > kMostLanes) return {};
    return inspect_(stateRows_, chanceRows_, rows, cells.lanes().end, before_[0]);
  }

 private:
  static constexpr uint32_t kMostLanes = 4 * ir::kBlockLanes;

  std::vector<ir::Row> stateRows_;
  std::vector<ir::Row> chanceRows_;
  LaneTable<float> before_;
  Findings (*inspect_)(std::span<const ir::Row>, std::span<const ir::Row>, const KernelRows&, size_t, float*);
};

}  // namespace neurula
