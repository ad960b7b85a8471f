#include "standalone/embedded.hpp"

#include "runtime/world/world_file.hpp"

namespace neurula {
namespace {

static_assert(std::extent_v<decltype(NeurulaEmbedded::kernels)> == ir::kSimdLevels.size());

/// Lowering is repeatable, so the program made here has the rows that the embedded code was compiled for.
class EmbeddedEngine final : public Engine {
 public:
  explicit EmbeddedEngine(const NeurulaEmbedded& embedded) : embedded_(embedded) {}

  std::unique_ptr<ir::Kernel> kernelFor(const ir::KernelCode& /*code*/,
                                        const Workload& /*workload*/) const override {
    return std::make_unique<ir::NativeKernel>(embedded_.kernels[static_cast<size_t>(ir::hostSimdLevel())]);
  }

 private:
  const NeurulaEmbedded& embedded_;
};

}  // namespace

EmbeddedSimulator::EmbeddedSimulator(const NeurulaEmbedded& embedded, const Setup& changes) {
  const std::optional<ir::Genome> genome = ir::decode({embedded.genome, embedded.genomeWords});
  if (!genome) throw Error("the genome in this file is damaged");
  Setup setup = WorldFile::parse(std::make_shared<Source>("<built-in world>", embedded.world)).base;
  if (embedded.peripheryIsOpen != 0 && changes.task) setup.sensors = setup.actuators = std::nullopt;
  const ir::Periphery named = namedPeriphery(*genome);
  world_ = std::make_shared<LatticeWorld>(resolveLattice(setup.overriddenBy(changes), named));
  if (named.rewardSensor && !world_->tissue.chemistry.rewardSensor)
    throw Error("the genome names `rpt`, so `reward_sensor` cannot be false");
  if (named.sensors > world_->periphery().sensors || named.actuators > world_->periphery().actuators)
    throw Error("the schedule lacks a sensor or an actuator that the genome names");
  executable_ = std::make_unique<LatticeExecutable>(*genome, EmbeddedEngine(embedded), *world_, 1);
}

}  // namespace neurula
