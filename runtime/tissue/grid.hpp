#pragma once

#include "runtime/simd/lane_table.hpp"
#include "runtime/tissue/growth_rules.hpp"
#include "runtime/tissue/tissue.hpp"

namespace neurula {

/// Lays hexagons out in one array so that every site's neighbours are at the same six offsets. Rows are
/// `width + 1.5` apart, which leaves walls between them, and there is a margin of walls at either end.
/// They run from south to north: 12 x 12 then takes exactly ten blocks, where the other way takes eleven.
class Grid {
 public:
  explicit Grid(Size size)
      : size_(size),
        doublePitch_(2 * size.width + 3),
        margin_(roundUpToBlock(size.width + 2)),
        interior_{margin_, roundUpToBlock(site({size.width - 1, 0}) + 1)} {
    const auto pitch = static_cast<Site>(size.width + 1);
    neighbours_ = {1, pitch + 1, pitch, -1, -pitch - 1, -pitch};
  }

  Size size() const { return size_; }

  Site site(Position position) const {
    return static_cast<Site>(margin_ + position.x +
                             (position.y % 2 + doublePitch_ * (size_.height - 1 - position.y)) / 2);
  }

  Position position(Site index) const {
    const uint32_t y = size_.height - 1 - (2 * (index - margin_) + 1) / doublePitch_;
    return {static_cast<uint32_t>(index - site({0, y})), y};
  }

  const NeighbourOffsets& neighbours() const { return neighbours_; }

  /// The blocks that hold real sites.
  Interval interior() const { return interior_; }
  /// The length of an array over the grid.
  uint32_t extent() const { return interior_.end + margin_; }
  /// No neighbour is further away in the array.
  uint32_t margin() const { return margin_; }

  /// The blocks that hold `sites` and their neighbours.
  Interval around(Interval sites) const {
    if (sites.empty()) return {};
    return Interval{roundDownToBlock(sites.begin) - margin_, roundUpToBlock(sites.end) + margin_}.within(
        interior_);
  }

 private:
  Size size_;
  uint32_t doublePitch_;
  uint32_t margin_;
  Interval interior_;
  NeighbourOffsets neighbours_{};
};

}  // namespace neurula
