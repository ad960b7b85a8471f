#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "compiler/ir/kernel.hpp"
#include "runtime/simd/zeroed_memory.hpp"

namespace neurula {

constexpr uint32_t roundDownToBlock(uint32_t lanes) { return lanes / ir::kBlockLanes * ir::kBlockLanes; }
constexpr uint32_t roundUpToBlock(uint32_t lanes) { return roundDownToBlock(lanes + ir::kBlockLanes - 1); }

/// The lanes or sites [begin, end).
struct Interval {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool empty() const { return begin >= end; }
  uint32_t size() const { return end - begin; }
  void include(Interval other) {
    if (other.empty()) return;
    *this = empty() ? other : Interval{std::min(begin, other.begin), std::max(end, other.end)};
  }
  Interval within(Interval bounds) const {
    return {std::max(begin, bounds.begin), std::min(end, bounds.end)};
  }
};

/// Rows of equal length, each aligned to a block. It keeps its memory from life to life, and the pages of
/// lanes that are never used are never touched.
template <class T>
class LaneTable {
 public:
  /// Afterwards every element is 0 or a value that the table held before.
  void reshape(size_t rows, uint32_t lanes, Paging paging = Paging::Huge) {
    rows_ = rows;
    // An odd number of blocks keeps the same lane of different rows in different cache sets.
    stride_ = roundUpToBlock(lanes) | ir::kBlockLanes;
    if (rows * stride_ * sizeof(T) <= memory_.size()) return;
    memory_ = {};  // The old and the new need not fit at once.
    memory_ = ZeroedMemory(rows * stride_ * sizeof(T), paging);
  }

  T* operator[](size_t row) { return static_cast<T*>(memory_.data()) + row * stride_; }
  const T* operator[](size_t row) const { return static_cast<T*>(memory_.data()) + row * stride_; }

  void clearBlock(uint32_t firstLane) {
    for (size_t row = 0; row < rows_; ++row) std::ranges::copy(kZeros, (*this)[row] + firstLane);
  }

  /// Moves lane i of every row to lane `destinations[i]`, and clears all the others below `end`.
  void scatter(std::span<const int32_t> destinations, uint32_t end) {
    std::vector<T> moved(destinations.size());
    for (size_t row = 0; row < rows_; ++row) {
      T* lanes = (*this)[row];
      std::copy_n(lanes, moved.size(), moved.begin());
      std::fill_n(lanes, end, T{});
      for (size_t i = 0; i < moved.size(); ++i) lanes[destinations[i]] = moved[i];
    }
  }

 private:
  static constexpr std::array<T, ir::kBlockLanes> kZeros{};

  ZeroedMemory memory_;
  size_t rows_ = 0;
  size_t stride_ = 0;
};

}  // namespace neurula
