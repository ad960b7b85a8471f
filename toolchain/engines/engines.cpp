#include "toolchain/engines/engines.hpp"

#include <atomic>

#include "compiler/jit/jit.hpp"
#include "runtime/adult/circuit_kernel.hpp"
#include "runtime/gpu/gpu_engine.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

// A model of costs, in nanoseconds. Only their ratios matter, and they choose nothing that changes a result.
constexpr double kCompileBase = 3'000'000;
constexpr double kCompileInstruction = 40'000;

/// What compiled code saves on one instruction.
constexpr double savedOnRun(size_t lanes) { return 0.5 + 0.025 * static_cast<double>(lanes); }

/// What compiling costs for each instruction.
double compilingCost(const ir::KernelCode& code) {
  return kCompileBase / static_cast<double>(std::max<size_t>(code.instructions.size(), 1)) +
         kCompileInstruction;
}

/// Interprets until the time that compiled code would have saved equals the time that compiling takes.
/// Nothing can know beforehand how many neurons a genome will grow, or how long it will keep a pole up.
class TieredKernel final : public ir::Kernel {
 public:
  /// Runs of fewer than `fewestLanesCounted` lanes do not touch the count, which threads would contend for.
  TieredKernel(const ir::KernelCode& code, ir::SimdLevel level, double cost, size_t fewestLanesCounted)
      : code_(code),
        level_(level),
        fewestLanesCounted_(fewestLanesCounted),
        interpreter_(code, level),
        costLeft_(cost) {}

  void run(float* const* rows, size_t lanes, float threshold) const override {
    const ir::Kernel* kernel = current_.load(std::memory_order_acquire);
    kernel->run(rows, lanes, threshold);
    if (kernel != &interpreter_ || lanes < fewestLanesCounted_) return;
    // Threads may lose each other's updates, which only delays compiling.
    const double left = costLeft_.load(std::memory_order_relaxed) - savedOnRun(lanes);
    costLeft_.store(left, std::memory_order_relaxed);
    if (left > 0 || compiling_.exchange(true)) return;
    compiled_ = jit::compile(code_, level_);
    current_.store(compiled_.get(), std::memory_order_release);
  }

 private:
  const ir::KernelCode& code_;
  ir::SimdLevel level_;
  size_t fewestLanesCounted_;
  Interpreter interpreter_;
  mutable std::unique_ptr<ir::Kernel> compiled_;
  mutable std::atomic<const ir::Kernel*> current_ = &interpreter_;
  mutable std::atomic<double> costLeft_;
  mutable std::atomic<bool> compiling_ = false;
};

class ChosenEngine final : public Engine {
 public:
  ChosenEngine(EngineKind kind, ir::SimdLevel level) : kind_(kind), level_(level) {}

  std::unique_ptr<ir::Kernel> kernelFor(const ir::KernelCode& code, const Workload& workload) const override {
    constexpr size_t kManyLanes = 128;
    if (kind_ == EngineKind::Jit) return jit::compile(code, level_);
    if (kind_ == EngineKind::Auto && jit::isAvailable() && !code.instructions.empty()) {
      const double cost = compilingCost(code);
      const bool paysIfSmall = workload.runs * savedOnRun(1) > cost;
      if (paysIfSmall && !workload.mayEndEarly) return jit::compile(code, level_);
      if (workload.runs * savedOnRun(workload.mostLanes) > cost)
        return std::make_unique<TieredKernel>(code, level_, cost, paysIfSmall ? 0 : kManyLanes);
    }
    return std::make_unique<Interpreter>(code, level_);
  }

  // Every seed may grow a circuit of its own, so even `jit` does not compile a mere shortcut at once.
  adult::KernelCache::Factory circuitFactory(bool forAdults) const override {
    if (kind_ == EngineKind::Interpreter || !jit::isAvailable()) return {};
    const bool atOnce = kind_ == EngineKind::Jit && forAdults;
    return [atOnce, level = level_](const ir::KernelCode& code) -> std::unique_ptr<ir::Kernel> {
      if (atOnce) return jit::compile(code, level);
      return std::make_unique<TieredKernel>(code, level, compilingCost(code), 0);
    };
  }

 private:
  EngineKind kind_;
  ir::SimdLevel level_;
};

}  // namespace

EngineKind parseEngineKind(std::string_view name) {
  const std::vector<std::string> names{"auto", "interp", "jit", "gpu"};
  for (size_t index = 0; index < names.size(); ++index)
    if (equalsIgnoringCase(name, names[index])) return static_cast<EngineKind>(index);
  throw Error(fmt::format("there is no engine {}", quote(name)), suggestion(name, names));
}

std::unique_ptr<Engine> makeEngine(EngineKind kind, ir::SimdLevel level) {
  if (kind == EngineKind::Gpu)
    return std::make_unique<gpu::GpuEngine>(gpu::openDevice(), makeEngine(EngineKind::Auto, level));
  return std::make_unique<ChosenEngine>(kind, level);
}

uint32_t breedingThreads(uint32_t asked, const Engine& engine) {
  // A thread sleeps while its island's brood is on an accelerator, so each core has several to breed for.
  constexpr uint32_t kIslandsForCore = 4;
  return asked != 0 ? asked : Threads::cores() * (engine.acceleratorUse() ? kIslandsForCore : 1);
}

}  // namespace neurula
