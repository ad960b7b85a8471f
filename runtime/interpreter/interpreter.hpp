#pragma once

#include <span>

#include "compiler/ir/kernel.hpp"
#include "compiler/ir/simd_level.hpp"

namespace neurula {

/// Runs kernel code as it is, on as many vectors at a time as fit in registers. It costs nothing to make.
class Interpreter final : public ir::Kernel {
 public:
  /// `code` must outlive this.
  Interpreter(const ir::KernelCode& code, ir::SimdLevel level);

  void run(float* const* rows, size_t lanes, float threshold) const override {
    run_(instructions_, rows, lanes, threshold);
  }

 private:
  std::span<const ir::Instruction> instructions_;
  void (*run_)(std::span<const ir::Instruction>, float* const*, size_t, float);
};

}  // namespace neurula
