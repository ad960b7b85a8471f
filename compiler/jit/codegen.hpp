#pragma once

#include <string>

#include "compiler/ir/kernel.hpp"
#include "compiler/ir/simd_level.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace neurula::jit {

/// Adds a `KernelFunction` to a module that has its target triple. The kernel is already optimised and in
/// vectors, so it needs none of LLVM's own passes.
llvm::Function* emitKernel(llvm::Module& module, const std::string& name, const ir::KernelCode& code,
                           ir::SimdLevel level);

}  // namespace neurula::jit
