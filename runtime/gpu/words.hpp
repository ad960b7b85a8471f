#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace neurula::gpu {

/// A launch's input.
using Words = std::vector<uint32_t>;

template <class T>
void append(Words& words, const T& value) {
  constexpr size_t kWordBytes = sizeof(uint32_t);
  static_assert(sizeof(T) % kWordBytes == 0 && std::is_trivially_copyable_v<T>);
  std::array<uint32_t, sizeof(T) / kWordBytes> parts;
  std::memcpy(parts.data(), &value, sizeof(T));
  for (const uint32_t part : parts) words.push_back(part);
}

}  // namespace neurula::gpu
