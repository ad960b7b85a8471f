#pragma once

#include <Random123/philox.h>

#include <array>
#include <cstdint>
#include <ranges>

#include "support/portable.hpp"

namespace neurula {

using RandomWords = std::array<uint32_t, 4>;

/// One Philox4x32-10 block. Every random number in the project is a pure function of a seed and a counter.
NEURULA_PORTABLE inline RandomWords randomBlock(uint64_t seed, RandomWords counter) {
  const auto block = r123::Philox4x32()({{counter[0], counter[1], counter[2], counter[3]}},
                                        {{static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)}});
  return {block[0], block[1], block[2], block[3]};
}

/// A word's top 24 bits as a number in [0, 1).
constexpr float toUnit(uint32_t word) { return static_cast<float>(word >> 8) * 0x1p-24F; }

/// A word as a number in [0, count).
constexpr uint32_t toIndex(uint32_t word, size_t count) {
  return static_cast<uint32_t>(word * uint64_t{count} >> 32);
}

/// A sequence of random numbers that is the same with every standard library.
class Random {
 public:
  /// What a stream is for. An organism's own draws have a command's number in this part of the counter, and
  /// those are below 0x80, so no stream repeats them.
  enum class Purpose : uint32_t { Task = 0x80, Search, Examination, Injury, Weights, Growth };

  /// Streams that differ in any argument are independent.
  Random(uint64_t seed, Purpose purpose, uint32_t stream = 0, uint32_t substream = 0)
      : seed_(seed), counter_{0, stream, static_cast<uint32_t>(purpose) << 24, substream} {}

  uint32_t word() {
    if (used_ == words_.size()) {
      words_ = randomBlock(seed_, counter_);
      if (++counter_[0] == 0) ++counter_[2];
      used_ = 0;
    }
    return words_[used_++];
  }

  uint32_t below(size_t count) { return toIndex(word(), count); }
  /// A number from `low` to `high`, both included.
  uint32_t between(uint32_t low, uint32_t high) { return low + below(high - low + 1); }
  float unit() { return toUnit(word()); }
  /// A seed with its top bit set, so that it is never one of the small seeds that people try by hand.
  uint64_t freshSeed() {
    const uint64_t high = word() | 1U << 31;
    return high << 32 | word();
  }
  bool chance(double probability) { return unit() < probability; }

  template <class Range>
  decltype(auto) pick(const Range& range) {
    return range[below(std::ranges::size(range))];
  }

  template <class Range>
  void shuffle(Range& range) {
    for (size_t left = std::ranges::size(range); left > 1; --left)
      std::swap(range[left - 1], range[below(left)]);
  }

 private:
  uint64_t seed_;
  RandomWords counter_;
  RandomWords words_{};
  size_t used_ = words_.size();
};

}  // namespace neurula
