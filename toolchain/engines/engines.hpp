#pragma once

#include "compiler/ir/simd_level.hpp"
#include "runtime/model/engine.hpp"

namespace neurula {

enum class EngineKind : uint8_t {
  Auto,  ///< Compiles where that is sure to pay, or as soon as it would have.
  Interpreter,
  Jit,
  Gpu,  ///< For batches of lives. Others are lived as by `Auto`.
};

/// Reads `auto`, `interp`, `jit` or `gpu`. Throws `Error` for anything else.
EngineKind parseEngineKind(std::string_view name);

/// Throws `Error` for a GPU that is not there.
std::unique_ptr<Engine> makeEngine(EngineKind kind, ir::SimdLevel level = ir::hostSimdLevel());

/// How many threads a search should run islands on, unless the user has `asked` for a number.
uint32_t breedingThreads(uint32_t asked, const Engine& engine);

}  // namespace neurula
