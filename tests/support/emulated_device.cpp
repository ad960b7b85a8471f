#include "tests/support/emulated_device.hpp"

#include <atomic>
#include <utility>

#include "runtime/gpu/kernel/life.hpp"

namespace neurula::testing {
namespace {

/// It goes backward, since a team promises no request.
struct TeamOfOne {
  /// As a GPU's barrier does, this keeps the compiler from assuming that memory keeps its type.
  static void meet() { std::atomic_signal_fence(std::memory_order_seq_cst); }

  static void each(uint32_t count, auto work) {
    while (count-- > 0) work(count);
    meet();
  }
  static bool any(uint32_t count, auto test) {
    bool found = false;
    each(count, [&](uint32_t index) { found |= test(index); });
    return found;
  }
  static void once(auto work) {
    work();
    meet();
  }
  static void vote(uint32_t* set, uint32_t index, bool isIn) {
    uint32_t& word = set[index / gpu::kWordBits];
    word = isIn ? word | gpu::bitOf(index) : word & ~gpu::bitOf(index);
  }
  static bool insert(uint32_t& word, uint32_t bit) { return (std::exchange(word, word | bit) & bit) == 0; }
  static uint32_t capacity(const gpu::Layout& layout) { return layout.capacity; }
  static void increment(uint32_t& count) { ++count; }
};

class EmulatedDevice final : public gpu::Device {
 public:
  std::string name() const override { return "emulated"; }
  uint32_t fastBytes() const override { return 48 << 10; }

  std::shared_ptr<const void> upload(std::span<const std::byte> bytes) const override {
    const auto copy = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
    return {copy, copy->data()};
  }

  void run(const gpu::Launch& launch, std::span<const uint32_t> input,
           std::span<std::byte> output) const override {
    // A device's memory does not start out clean.
    constexpr std::byte kLitter{0x5A};
    std::vector arena(launch.layout.bytes, kLitter);
    std::vector weights(launch.weights(), 0.37F);
    std::ranges::fill(output, kLitter);
    for (uint32_t job = 0; job < launch.jobs; ++job)
      gpu::live<TeamOfOne>(launch, {input.data(), output.data(), arena.data(), weights.data()}, job);
  }
};

}  // namespace

std::unique_ptr<gpu::Device> emulatedDevice() { return std::make_unique<EmulatedDevice>(); }

}  // namespace neurula::testing
