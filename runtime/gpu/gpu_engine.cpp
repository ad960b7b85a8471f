#include "runtime/gpu/gpu_engine.hpp"

#include "runtime/gpu/batcher.hpp"
#include "runtime/gpu/script_writer.hpp"

namespace neurula::gpu {

bool GpuEngine::accelerates(const World& world) const {
  const auto* lattice = dynamic_cast<const LatticeWorld*>(&world);
  return lattice != nullptr && hasScript(*lattice) && DeviceTissue::fits(lattice->tissue.size) &&
         !lattice->periphery().isToBeFilled && lattice->tissue.injuries.empty() && !lattice->tissue.adultAt &&
         lattice->noise == 0;
}

std::unique_ptr<Accelerator> GpuEngine::acceleratorFor(const World& world) const {
  if (!accelerates(world)) return nullptr;
  const std::shared_ptr<const LatticeWorld> lattice = asLattice(world);
  const std::shared_ptr<const TissueContext> context = sharedContext(lattice->tissue, lattice->steps);
  const std::scoped_lock lock(mutex_);
  std::erase_if(deviceTissues_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const DeviceTissue>& known = deviceTissues_[context.get()];
  std::shared_ptr<const DeviceTissue> deviceTissue = known.lock();
  if (!deviceTissue) known = deviceTissue = std::make_shared<DeviceTissue>(context, *device_);
  return std::make_unique<Batcher>(*device_, std::move(deviceTissue), lattice, lived_);
}

}  // namespace neurula::gpu
