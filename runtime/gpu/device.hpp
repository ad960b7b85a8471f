#pragma once

#include <memory>
#include <string>

#include "runtime/gpu/kernel/launch.hpp"

namespace neurula::gpu {

/// Runs the kernel. Any number of threads may use one at once, and their launches overlap.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  /// The largest layout that its teams can keep in fast memory. Larger ones work too.
  virtual uint32_t fastBytes() const = 0;

  /// A copy in the device's memory. It must not outlive the device.
  virtual std::shared_ptr<const void> upload(std::span<const std::byte> bytes) const = 0;
  /// Lives every job, and returns when `output` has their reports.
  virtual void run(const Launch& launch, std::span<const uint32_t> input,
                   std::span<std::byte> output) const = 0;
};

/// The first CUDA device. Throws `Error` where there is none, or this build has no CUDA.
std::unique_ptr<Device> openDevice();

}  // namespace neurula::gpu
