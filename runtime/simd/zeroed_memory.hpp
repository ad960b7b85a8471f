#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace neurula {

/// How a block of memory will be used.
enum class Tenure : uint8_t {
  /// It is kept for many steps, and parts of it may never be used. A large block takes no room until it is
  /// touched, and then asks for huge pages, since a large tissue has more small ones than the processor can
  /// keep track of.
  Lasting,
  /// All of it is used at once, and then freed. It reuses the allocator's pages, since faulting in new ones
  /// would take longer than the work that is done in them.
  Brief,
};

/// Zeroed memory that is aligned to a cache line.
class ZeroedMemory {
 public:
  ZeroedMemory() = default;
  /// Throws `std::bad_alloc`.
  ZeroedMemory(size_t bytes, Tenure tenure);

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
