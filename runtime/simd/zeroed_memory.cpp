#include "runtime/simd/zeroed_memory.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace neurula {

ZeroedMemory::ZeroedMemory(size_t bytes, Paging paging) : size_(bytes) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kHugePage = size_t{2} << 20;
  constexpr size_t kPage = 4096;
  size_t alignment = kCacheLine;
  if (paging != Paging::Reused && bytes >= 8 * kPage) alignment = kPage;
  if (paging == Paging::Huge && bytes >= kHugePage / 2) alignment = kHugePage;
  const size_t rounded = (bytes + alignment - 1) / alignment * alignment;
  size_t space = rounded + alignment;
  allocation_.reset(std::calloc(space, 1));
  data_ = allocation_.get();
  if (data_ == nullptr) throw std::bad_alloc();
  std::align(alignment, rounded, data_, space);
  // `calloc` may have written the zeros itself. Handed back, the pages take no memory until they are used.
  if (alignment == kPage) madvise(data_, rounded, MADV_DONTNEED);
  if (alignment == kHugePage) madvise(data_, rounded, MADV_HUGEPAGE);
}

void ZeroedMemory::Free::operator()(void* allocation) const { std::free(allocation); }

}  // namespace neurula
