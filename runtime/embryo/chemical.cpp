#include "runtime/embryo/chemical.hpp"

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/embryo/chemical.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

using embryo::Chemical;

/// Both grids start at their first voxel.
void diffusePlanes(const float* from, float* to, Interval planes) {
  const VectorMachine machine{splat(1e-6F)};
  for (uint32_t z = planes.begin; z < planes.end; ++z) {
    for (int32_t x = 0; x < Chemical::kSide; x += kLanes) {
      const Mask hasWest = greater(hn::Iota(kInts, x), splat(0));
      const Mask hasEast = greater(splat(Chemical::kSide - 1), hn::Iota(kInts, x));
      for (int32_t y = 0; y < Chemical::kSide; ++y) {
        const size_t voxel = z * Chemical::kPlane + y * Chemical::kRow + x;
        const float* here = from + voxel;
        const Floats sides = hn::Add(hn::IfThenElseZero(hasWest, hn::LoadU(kFloats, here - 1)),
                                     hn::IfThenElseZero(hasEast, hn::LoadU(kFloats, here + 1)));
        const Floats rows = hn::Add(load(here - Chemical::kRow), load(here + Chemical::kRow));
        const Floats layers = hn::Add(load(here - Chemical::kPlane), load(here + Chemical::kPlane));
        const Floats inflow = hn::Mul(splat(0.1F), hn::Add(sides, hn::Add(rows, layers)));
        store(machine.flush(hn::Add(hn::Mul(splat(0.4F), load(here)), inflow)), to + voxel);
      }
    }
  }
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula::embryo {

Chemical::Chemical(ir::SimdLevel level) : diffuse_(NEURULA_SIMD_SELECT(level, diffusePlanes)) {
  grids_.reshape(2, 2 * kMargin + kSide * kPlane);
}

void Chemical::clear() {
  for (const size_t grid : {0, 1})
    std::fill_n(grids_[grid] + kMargin + size_t{planes_.begin} * kPlane, planes_.size() * kPlane, 0.0F);
  planes_ = {};
}

Vector Chemical::gradientAt(Vector point) const {
  const float* here = levels() + voxelAt(point);
  const float west = point.x < 1 ? 0 : here[-1];
  const float east = point.x >= kSide - 1 ? 0 : here[1];
  return Vector{east - west, here[kRow] - here[-kRow], here[kPlane] - here[-kPlane]}.unit();
}

void Chemical::change(Vector point, float added, float taken) {
  float& level = grids_[current_][voxelAt(point)];
  level = std::clamp(level + added - taken, 0.0F, 1.0F);
  const auto z = static_cast<uint32_t>(point.z);
  if (level > 0) planes_.include({z, z + 1});
}

void Chemical::diffuse() {
  if (planes_.empty()) return;
  planes_ = {std::max(planes_.begin, 1U) - 1, std::min<uint32_t>(planes_.end + 1, kSide)};
  diffuse_(grids_[current_] + kMargin, grids_[1 - current_] + kMargin, planes_);
  current_ = 1 - current_;
}

}  // namespace neurula::embryo
#endif
