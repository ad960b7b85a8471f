#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "compiler/ir/kernel.hpp"

namespace neurula {

class World;
struct LifeRequest;

/// Lives many lives at once in one world, on a device such as a GPU.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  /// Gives the requests their outcomes. Those that the device cannot hold it leaves as they are.
  virtual void liveWhatFits(std::span<LifeRequest> batch) = 0;
};

struct AcceleratorUse {
  std::string device;
  uint64_t lives = 0;  ///< So far.
};

/// How much a kernel is expected to run, by which an engine judges whether compiling it would pay.
struct Workload {
  double runs = 0;           ///< The most times that it can run, in all its lives.
  size_t mostLanes = 1;      ///< The most lanes that one run can have.
  bool mayEndEarly = false;  ///< Whether the runs may well be far fewer.
};

/// Makes runnable kernels, by interpreting or compiling. Any number of threads may share one.
class Engine {
 public:
  virtual ~Engine() = default;

  /// `code` must outlive the kernel.
  virtual std::unique_ptr<ir::Kernel> kernelFor(const ir::KernelCode& code,
                                                const Workload& workload = {}) const = 0;

  /// Makes the kernels of circuits, which are known only once an organism has grown, and so may outlive the
  /// engine. It is empty where they are all to be interpreted. `forAdults` says that the world asks for
  /// circuits, which otherwise are only a shortcut.
  virtual std::function<std::unique_ptr<ir::Kernel>(const ir::KernelCode&)> circuitFactory(
      bool /*forAdults*/) const {
    return {};
  }

  /// Nothing for an engine without accelerators. Those need thousands of lives at a time to be kept busy.
  virtual std::optional<AcceleratorUse> acceleratorUse() const { return std::nullopt; }
  /// Whether an accelerator takes lives in this world.
  virtual bool accelerates(const World& /*world*/) const { return false; }
  /// Null unless it `accelerates` the world.
  virtual std::unique_ptr<Accelerator> acceleratorFor(const World& /*world*/) const { return nullptr; }
};

}  // namespace neurula
