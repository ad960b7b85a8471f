#pragma once

#include <map>

#include "runtime/gpu/resident_habitat.hpp"
#include "runtime/world/nursery.hpp"

namespace neurula::gpu {

/// Lives batches on a device, and what that cannot hold with another engine.
class GpuEngine final : public Engine {
 public:
  GpuEngine(std::unique_ptr<Device> device, std::unique_ptr<Engine> fallback)
      : device_(std::move(device)), fallback_(std::move(fallback)) {}

  std::unique_ptr<ir::Kernel> kernelFor(const ir::Program& program, const World& world,
                                        uint64_t lives) const override;
  std::unique_ptr<Accelerator> acceleratorFor(const Venue& venue) const override;
  std::optional<AcceleratorUse> acceleratorUse() const override {
    return AcceleratorUse{device_->name(), lived_};
  }

 private:
  std::unique_ptr<Device> device_;
  std::unique_ptr<Engine> fallback_;
  mutable std::atomic<uint64_t> lived_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<const Habitat*, std::weak_ptr<const ResidentHabitat>> residents_;
};

}  // namespace neurula::gpu
