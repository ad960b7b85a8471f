#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace neurula {

/// Where a large block of memory gets its pages.
enum class Paging : uint8_t {
  /// Huge pages, each when it is first touched. A step in a large tissue sweeps more small pages than the
  /// processor can keep track of.
  Huge,
  /// Small pages, each when it is first touched. It suits a block of which much may never be used.
  Small,
  /// Whatever the allocator has at hand. For a block that is used whole and soon freed, faulting in new pages
  /// would take longer than the work that is done in them.
  Reused,
};

/// Zeroed memory that is aligned to a cache line.
class ZeroedMemory {
 public:
  ZeroedMemory() = default;
  /// Throws `std::bad_alloc`.
  ZeroedMemory(size_t bytes, Paging paging);

  void* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  struct Free {
    void operator()(void* allocation) const;
  };

  std::unique_ptr<void, Free> allocation_;
  void* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace neurula
