#pragma once

#include <functional>

#include "runtime/simd/lane_table.hpp"

namespace neurula {

/// Threads among which one large organism shares out each step. They change no bit of its life.
struct Team {
  /// A thread with fewer lanes than this saves less time than it takes to wake it.
  static constexpr uint32_t kFewestLanes = 3072;

  uint32_t size = 1;
  /// Calls `work(index)` for each index below `count`, in any order or at once, and waits for them all.
  std::function<void(size_t count, const std::function<void(size_t)>& work)> forEach;
  uint32_t fewestLanes = kFewestLanes;

  uint32_t sharesOf(Interval lanes) const { return std::clamp(lanes.size() / fewestLanes, 1U, size); }
};

/// One of `count` runs of whole blocks that together are `lanes`, which must start a block.
inline Interval shareOf(Interval lanes, size_t index, size_t count) {
  const auto edge = [&](size_t at) {
    return lanes.begin + roundUpToBlock(static_cast<uint32_t>(lanes.size() * at / count));
  };
  return Interval{edge(index), edge(index + 1)}.within(lanes);
}

}  // namespace neurula
