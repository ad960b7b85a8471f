// The interface between a simulator and the engines that evaluate genes for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "compiler/ir/primitives.hpp"

namespace neurula::ir {

/// An array of floats with one lane for each cell. A kernel's inputs, results and scratch space are all rows.
using Row = uint32_t;
inline constexpr Row kNoRow = ~Row{0};

/// Rows are aligned to a block, and are read and written in whole blocks.
inline constexpr uint32_t kBlockLanes = 16;

/// `out = primitive(a, b, c)`. Where `a` is `kNoRow` it stands for the result of the instruction before, and
/// where `out` is, the next instruction alone needs the result: a chain of atoms stays in registers.
struct Instruction {
  Primitive primitive;
  Row a, b, c, out;
};

/// Straight-line code that runs in every lane. Only the rows below `firstScratch` mean anything outside it.
struct KernelCode {
  std::vector<Instruction> instructions;
  struct Constant {
    Row row;
    float value;
  };
  /// The caller fills these rows.
  std::vector<Constant> constants;
  Row firstScratch = 0;
  Row rows = 0;
};

/// Machine code for a `KernelCode`, with the parameters of `Kernel::run`.
using KernelFunction = void(float* const* rows, size_t lanes, float threshold);

/// Runs one `KernelCode`. Any number of threads may share it.
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// Computes at least the first `lanes` lanes, which must not be 0, and at most the blocks that hold them.
  virtual void run(float* const* rows, size_t lanes, float threshold) const = 0;
};

class NativeKernel : public Kernel {
 public:
  explicit NativeKernel(KernelFunction* function) : function_(function) {}
  void run(float* const* rows, size_t lanes, float threshold) const final {
    function_(rows, lanes, threshold);
  }

 private:
  KernelFunction* function_;
};

}  // namespace neurula::ir
