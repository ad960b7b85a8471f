#include "runtime/gpu/gpu_engine.hpp"

#include "runtime/gpu/batcher.hpp"
#include "runtime/gpu/script_writer.hpp"

namespace neurula::gpu {
namespace {

bool deviceCanHold(const World& world) {
  return hasScript(world) && ResidentHabitat::fits(world.tissue.size) && world.tissue.injuries.empty();
}

}  // namespace

std::unique_ptr<ir::Kernel> GpuEngine::kernelFor(const ir::Program& program, const World& world,
                                                 uint64_t lives) const {
  // Where the device takes the world, few lives are left that could repay compiling.
  const bool isForDevice = deviceCanHold(world) && program.fates.empty();
  return fallback_->kernelFor(program, world, isForDevice ? 0 : lives);
}

std::unique_ptr<Accelerator> GpuEngine::acceleratorFor(const Venue& venue) const {
  if (!deviceCanHold(*venue.world)) return nullptr;
  const std::scoped_lock lock(mutex_);
  std::erase_if(residents_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const ResidentHabitat>& known = residents_[venue.habitat.get()];
  std::shared_ptr<const ResidentHabitat> resident = known.lock();
  if (!resident) known = resident = std::make_shared<ResidentHabitat>(venue.habitat, *device_);
  return std::make_unique<Batcher>(*device_, std::move(resident), venue.world, lived_);
}

}  // namespace neurula::gpu
