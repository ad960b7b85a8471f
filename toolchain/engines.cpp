#include "toolchain/engines.hpp"

#include <atomic>

#include "compiler/jit/jit.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

// A model of costs, in nanoseconds. Only their ratios matter, and they choose nothing that changes a result.
constexpr double kCompileBase = 3'000'000;
constexpr double kCompileInstruction = 40'000;
/// What compiled code saves on one instruction: for each run, and for each block of a large tissue.
constexpr double kSavedOnRun = 1.0;
constexpr double kSavedOnBlock = 0.8;
/// Shorter runs are not counted, so that threads with small organisms do not contend for the counter.
constexpr size_t kFewestLanesCounted = 256;

/// Interprets until the time that compiled code would have saved equals the time that compiling takes.
/// Nothing can know beforehand how many neurons a genome will grow.
class TieredKernel final : public ir::Kernel {
 public:
  TieredKernel(const ir::KernelCode& code, ir::SimdLevel level, int64_t blocksUntilCompiling)
      : code_(code), level_(level), interpreter_(code, level), blocksLeft_(blocksUntilCompiling) {}

  void run(float* const* rows, size_t lanes, float threshold) const override {
    const ir::Kernel* kernel = current_.load(std::memory_order_acquire);
    kernel->run(rows, lanes, threshold);
    if (kernel != &interpreter_ || lanes < kFewestLanesCounted) return;
    const auto blocks = static_cast<int64_t>(lanes / ir::kBlockLanes);
    const int64_t before = blocksLeft_.fetch_sub(blocks, std::memory_order_relaxed);
    if (before <= 0 || before > blocks) return;
    compiled_ = jit::compile(code_, level_);
    current_.store(compiled_.get(), std::memory_order_release);
  }

 private:
  const ir::KernelCode& code_;
  ir::SimdLevel level_;
  Interpreter interpreter_;
  mutable std::unique_ptr<ir::Kernel> compiled_;
  mutable std::atomic<const ir::Kernel*> current_ = &interpreter_;
  mutable std::atomic<int64_t> blocksLeft_;
};

class ChosenEngine final : public Engine {
 public:
  ChosenEngine(EngineKind kind, ir::SimdLevel level) : kind_(kind), level_(level) {}

  std::unique_ptr<ir::Kernel> kernelFor(const ir::Program& program, const World& world,
                                        uint64_t lives) const override {
    const ir::KernelCode& code = program.kernel;
    if (kind_ == EngineKind::Jit) return jit::compile(code, level_);
    if (kind_ == EngineKind::Auto && jit::isAvailable() && !code.instructions.empty()) {
      const double costPerInstruction =
          kCompileBase / static_cast<double>(code.instructions.size()) + kCompileInstruction;
      const double steps = static_cast<double>(world.steps) * static_cast<double>(lives);
      if (steps * kSavedOnRun > costPerInstruction) return jit::compile(code, level_);
      if (Grid(world.tissue.size).interior().size() >= kFewestLanesCounted)
        return std::make_unique<TieredKernel>(code, level_,
                                              static_cast<int64_t>(costPerInstruction / kSavedOnBlock));
    }
    return std::make_unique<Interpreter>(code, level_);
  }

 private:
  EngineKind kind_;
  ir::SimdLevel level_;
};

}  // namespace

EngineKind parseEngineKind(std::string_view name) {
  const std::vector<std::string> names{"auto", "interp", "jit"};
  for (size_t index = 0; index < names.size(); ++index)
    if (equalsIgnoringCase(name, names[index])) return static_cast<EngineKind>(index);
  if (equalsIgnoringCase(name, "gpu"))
    throw Error("this release has no GPU engine", "choose from auto, interp, jit");
  throw Error(fmt::format("there is no engine {}", quote(name)), suggestion(name, names));
}

std::unique_ptr<Engine> makeEngine(EngineKind kind, ir::SimdLevel level) {
  return std::make_unique<ChosenEngine>(kind, level);
}

}  // namespace neurula
