#pragma once

#include "compiler/ir/program.hpp"
#include "runtime/gpu/device_tissue.hpp"
#include "runtime/gpu/words.hpp"

namespace neurula::gpu {

/// Appends a program's blueprint to `words`, and returns its shape. Appends nothing where the kernel cannot
/// hold the program.
std::optional<Shape> writeBlueprint(const ir::Program& program, const DeviceTissue& context, Words& words);

}  // namespace neurula::gpu
