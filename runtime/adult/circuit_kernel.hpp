// Turns a circuit into a kernel, which the interpreter and the JIT run as they run the genes' own.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "compiler/ir/kernel.hpp"
#include "compiler/ir/simd_level.hpp"
#include "runtime/adult/circuit.hpp"
#include "runtime/tissue/diffusion.hpp"

namespace neurula::adult {

/// Makes the kernels of circuits, and keeps the latest few, since many seeds grow the same circuit. Any
/// number of threads may share one.
class KernelCache {
 public:
  /// The code that it is given outlives the kernel that it makes.
  using Factory = std::function<std::unique_ptr<ir::Kernel>(const ir::KernelCode&)>;

  explicit KernelCache(Factory factory) : factory_(std::move(factory)) {}
  std::shared_ptr<const ir::Kernel> kernelFor(const ir::KernelCode& code) const;

 private:
  struct Entry {
    ir::KernelCode code;
    std::unique_ptr<ir::Kernel> kernel;
  };

  Factory factory_;
  mutable std::mutex mutex_;
  mutable std::deque<std::shared_ptr<const Entry>> entries_;
};

/// What runs a circuit. The medium and the cache must outlive whatever is made with it.
struct Backend {
  const Medium& medium;
  ir::SimdLevel level;
  const KernelCache* cache = nullptr;  ///< Without one, kernels are interpreted.
};

/// All that a circuit carries from step to step: its states, and then each field's levels by site.
using Memory = std::vector<float>;

/// A circuit's step as kernel code, with the rows that hold its values. It updates the states in place.
struct CircuitKernel {
  struct Tap {
    Site site;
    ir::Row row;
  };

  struct Field {
    std::vector<Tap> readings, deposits;
  };

  CircuitKernel(const Circuit& circuit, const Backend& runner);
  CircuitKernel(const CircuitKernel&) = delete;
  CircuitKernel& operator=(const CircuitKernel&) = delete;

  Backend backend;
  Memory initialMemory;
  ir::KernelCode code;
  std::shared_ptr<const ir::Kernel> kernel;
  // These are in the order of the circuit's lists.
  std::vector<ir::Row> inputs, outputs, states;
  std::vector<Field> fields;
};

}  // namespace neurula::adult
