#pragma once

#include "compiler/ir/program.hpp"
#include "runtime/gpu/resident_habitat.hpp"
#include "runtime/gpu/words.hpp"

namespace neurula::gpu {

/// Appends a program's blueprint to `words`, and returns its shape. Appends nothing where the kernel cannot
/// hold the program.
std::optional<Shape> writeBlueprint(const ir::Program& program, const ResidentHabitat& habitat, Words& words);

}  // namespace neurula::gpu
