#pragma once

#include <cstddef>
#include <memory>

namespace neurula {

/// Zeroed memory that is aligned to a cache line. A large block takes no room until it is touched, and then
/// asks for huge pages: a step in a large tissue sweeps more small ones than the processor can keep track of.
class ZeroedMemory {
 public:
  ZeroedMemory() = default;
  /// Throws `std::bad_alloc`.
  explicit ZeroedMemory(size_t bytes);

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
