#pragma once

#include <map>

#include "runtime/gpu/device_tissue.hpp"
#include "runtime/lattice_life/simulator.hpp"

namespace neurula::gpu {

/// Lives batches on a device, and what that cannot hold with another engine.
class GpuEngine final : public Engine {
 public:
  GpuEngine(std::unique_ptr<Device> device, std::unique_ptr<Engine> fallback)
      : device_(std::move(device)), fallback_(std::move(fallback)) {}

  std::unique_ptr<ir::Kernel> kernelFor(const ir::KernelCode& code, const Workload& workload) const override {
    return fallback_->kernelFor(code, workload);
  }
  adult::KernelCache::Factory circuitFactory(bool forAdults) const override {
    return fallback_->circuitFactory(forAdults);
  }
  bool accelerates(const World& world) const override;
  std::unique_ptr<Accelerator> acceleratorFor(const World& world) const override;
  std::optional<AcceleratorUse> acceleratorUse() const override {
    return AcceleratorUse{device_->name(), lived_};
  }

 private:
  std::unique_ptr<Device> device_;
  std::unique_ptr<Engine> fallback_;
  mutable std::atomic<uint64_t> lived_ = 0;
  mutable std::mutex mutex_;
  mutable std::map<const TissueContext*, std::weak_ptr<const DeviceTissue>> deviceTissues_;
};

}  // namespace neurula::gpu
