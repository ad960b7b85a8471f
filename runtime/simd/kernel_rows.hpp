#pragma once

#include "runtime/simd/lane_table.hpp"

namespace neurula {

/// The rows that a kernel is run on. A large tissue is worked through in chunks, so that results are used
/// while they are in the cache. A row is either bound to an array over all lanes, or holds one chunk.
class KernelRows {
 public:
  static constexpr uint32_t kChunkLanes = 40 * ir::kBlockLanes;

  void reset(const ir::KernelCode& code, uint32_t mostLanes, Paging paging = Paging::Huge) {
    chunkLanes_ = std::min(kChunkLanes, roundUpToBlock(mostLanes));
    local_.reshape(code.rows, chunkLanes_, paging);
    table_.resize(code.rows);
    for (ir::Row row = 0; row < code.rows; ++row) table_[row] = local_[row];
    for (const auto& [row, value] : code.constants) fill(row, value);
    bound_.clear();
    firstLane_ = 0;
  }

  void fill(ir::Row row, float value) { std::fill_n(local_[row], chunkLanes_, value); }

  /// Makes a row a view of an array over all lanes. Call it once for a row, and `rebind` after that. The
  /// kernel must not write an array that is const.
  void bind(ir::Row row, const float* lanes) {
    bound_.push_back(row);
    rebind(row, lanes);
  }
  void rebind(ir::Row row, const float* lanes) { table_[row] = const_cast<float*>(lanes) + firstLane_; }

  /// Binds the same rows to the same arrays as `other` does.
  void bindLike(const KernelRows& other) {
    bound_ = other.bound_;
    firstLane_ = other.firstLane_;
    for (const ir::Row row : bound_) table_[row] = other.table_[row];
  }

  /// Starts to bring a chunk's worth of lanes into the cache. A kernel walks dozens of arrays side by side,
  /// which is more than a processor follows by itself.
  static void fetchChunk(const void* lanes) {
    constexpr size_t kCacheLine = 64;
    for (size_t byte = 0; byte < kChunkLanes * sizeof(float); byte += kCacheLine)
      __builtin_prefetch(static_cast<const char*>(lanes) + byte, 0, 2);
  }

  /// Points the bound rows at the chunk that starts with this lane.
  void moveTo(uint32_t firstLane) {
    if (firstLane == firstLane_) return;
    for (const ir::Row row : bound_) table_[row] += ptrdiff_t{firstLane} - firstLane_;
    firstLane_ = firstLane;
    for (const ir::Row row : bound_) fetchChunk(table_[row]);
  }

  /// Element 0 is the current chunk's first lane.
  float* operator[](ir::Row row) const { return table_[row]; }
  float* const* table() const { return table_.data(); }

 private:
  LaneTable<float> local_;
  std::vector<float*> table_;
  std::vector<ir::Row> bound_;
  uint32_t chunkLanes_ = 0;
  uint32_t firstLane_ = 0;
};

}  // namespace neurula
