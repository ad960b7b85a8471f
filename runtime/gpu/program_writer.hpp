#pragma once

#include "compiler/ir/program.hpp"
#include "runtime/gpu/device_tissue.hpp"
#include "runtime/gpu/words.hpp"

namespace neurula::gpu {

/// Appends a program in the form that the kernel reads to `words`, and returns its shape. Appends nothing
/// where the kernel cannot hold the program.
std::optional<Shape> writeProgram(const ir::Program& program, const DeviceTissue& tissue, Words& words);

}  // namespace neurula::gpu
