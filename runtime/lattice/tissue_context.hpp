#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "runtime/tissue/diffusion.hpp"

namespace neurula {

/// A *plume* is the history of a cell-type protein that one cell or one array alone emits. It depends on
/// nothing but their sites, so all lives share it. Sensors and actuators have such fields, and so has a type
/// that is born only once. The axis is a plume with no source and one row.
struct Plume {
  std::vector<Site> sources;
  LaneTable<float> levels;  ///< A row for each step since the cell's birth.
  LaneTable<Site> uphill;   ///< For the same steps, where a cone goes from each site.
  uint32_t lastAge = 0;
  /// Whether the last row holds for the rest of any life.
  bool lasts = false;
  /// Whether a cone that has moved at all can end nowhere but at the cell, for as long as a life lasts.
  bool singlePeaked = true;
};

/// What all the lives in one tissue share, on any number of threads.
class TissueContext {
 public:
  static constexpr uint64_t kEndless = ~uint64_t{0};

  /// `tissue` must be valid. No organism may take more than `lifetime` steps.
  TissueContext(const Tissue& tissue, uint64_t lifetime, ir::SimdLevel level = ir::hostSimdLevel());

  const Tissue& tissue() const { return tissue_; }
  uint64_t lifetime() const { return lifetime_; }
  const Chemistry& chemistry() const { return tissue_.chemistry; }
  const Grid& grid() const { return medium_.grid(); }
  const Medium& medium() const { return medium_; }
  const std::vector<Founder>& founders() const { return founders_; }
  CellRoles roles() const {
    return {static_cast<CellId>(tissue_.sensors), static_cast<CellId>(tissue_.sensors + tissue_.actuators),
            static_cast<CellId>(founders_.size() - 1)};
  }
  ir::SimdLevel simdLevel() const { return simdLevel_; }

  /// The level of a substrate that nothing has made.
  const float* zeros() const { return zeros_[0]; }

  /// The plume of the cell at this site, and of the rest of its array if it is in one. It is computed on
  /// first use, and is null where plumes would take too much memory.
  const Plume* plumeFrom(Site site) const;
  const Plume& axis() const;

 private:
  std::vector<Site> arrayAt(Site site) const;
  Plume computePlume(Site source) const;

  Tissue tissue_;
  uint64_t lifetime_;
  uint64_t plumeLifetime_;  ///< The most steps for which a cell type's protein diffuses.
  ir::SimdLevel simdLevel_;
  Medium medium_;
  std::vector<Founder> founders_;
  LaneTable<float> zeros_;

  uint32_t plumeRows_ = 0;
  mutable std::vector<std::atomic<const Plume*>> plumeBySite_;
  mutable std::mutex plumeMutex_;
  mutable std::deque<Plume> plumes_;
  mutable std::once_flag axisIsMade_;
  mutable Plume axis_;
};

}  // namespace neurula
