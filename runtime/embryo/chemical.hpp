#pragma once

#include "compiler/ir/simd_level.hpp"
#include "runtime/embryo/geometry.hpp"
#include "runtime/simd/lane_table.hpp"

namespace neurula::embryo {

/// An external protein: a grid of voxels over the box. Outside it the level is 0.
class Chemical {
 public:
  static constexpr int32_t kSide = 16;
  /// A row is exactly one block, so only the planes and the whole have a margin of zeros.
  static constexpr int32_t kRow = kSide;
  static constexpr int32_t kPlane = (kSide + 1) * kRow;

  explicit Chemical(ir::SimdLevel level);
  void clear();

  float levelAt(Vector point) const { return levels()[voxelAt(point)]; }
  /// Of length 1, or zero where the level is flat.
  Vector gradientAt(Vector point) const;
  /// Keeps the level within [0, 1].
  void change(Vector point, float added, float taken);
  void diffuse();

 private:
  static constexpr int32_t kMargin = kPlane + kRow;

  static int32_t voxelAt(Vector point) {
    return kMargin + static_cast<int32_t>(point.z) * kPlane + static_cast<int32_t>(point.y) * kRow +
           static_cast<int32_t>(point.x);
  }
  const float* levels() const { return grids_[current_]; }

  LaneTable<float> grids_;
  size_t current_ = 0;
  Interval planes_;  ///< Holds every level above 0.
  void (*diffuse_)(const float*, float*, Interval);
};

}  // namespace neurula::embryo
