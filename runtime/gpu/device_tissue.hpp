#pragma once

#include "runtime/gpu/device.hpp"
#include "runtime/lattice/tissue_context.hpp"

namespace neurula::gpu {

/// The copy of a `TissueContext` in a device's memory.
class DeviceTissue {
 public:
  /// The kernel numbers sites in 16 bits, and a team takes every site of a field in each step.
  static constexpr uint32_t kMostSites = 64 * 64;

  static bool fits(Size size) { return size.sites() <= kMostSites; }
  DeviceTissue(std::shared_ptr<const TissueContext> context, const Device& device);

  const TissueContext& context() const { return *context_; }
  const TissueData& data() const { return data_; }
  /// Whether the field of a sensor, an actuator or the reward sensor is on record for a whole life.
  bool hasPlume(uint32_t founder) const { return founderHasPlume_[founder]; }

 private:
  template <class T>
  const T* upload(const std::vector<T>& values, const Device& device);
  void uploadPlumes(const std::vector<uint16_t>& homes, const Device& device);

  std::shared_ptr<const TissueContext> context_;
  TissueData data_{};
  std::vector<bool> founderHasPlume_;
  std::vector<std::shared_ptr<const void>> memory_;
};

}  // namespace neurula::gpu
