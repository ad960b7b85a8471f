// Machine code for kernels, by way of LLVM. In a build without LLVM, all but `isAvailable` throw `Error`.
#pragma once

#include <memory>
#include <string>

#include "compiler/ir/kernel.hpp"
#include "compiler/ir/simd_level.hpp"

namespace neurula::jit {

bool isAvailable();

/// Any number of threads may call it. The code is freed with the kernel.
std::unique_ptr<ir::Kernel> compile(const ir::KernelCode& code, ir::SimdLevel level);

/// The name of a level's `KernelFunction` in what the functions below emit.
inline std::string symbolName(ir::SimdLevel level) { return "neurula_kernel_" + std::string(nameOf(level)); }

/// A position-independent object file, and the LLVM IR that it is made from, with a function for every level.
std::string emitObject(const ir::KernelCode& code);
std::string emitLlvm(const ir::KernelCode& code);

}  // namespace neurula::jit
