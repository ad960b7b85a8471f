#pragma once

#include "compiler/ir/genome.hpp"
#include "support/random.hpp"

namespace neurula {

/// The part of a random draw's key and counter that all the draws of one step of a life share.
struct RngKey {
  uint64_t seed = 0;
  uint32_t step = 0;

  /// The word of the counter that says which command is drawn for.
  static uint32_t tagOf(ir::Item command) {
    const ir::Operation& operation = info(command.op);
    constexpr uint32_t kCodeOfAxis = 8 << 16;  // The model fixes it, and it is not the stored one.
    const uint32_t substrate = command.operand == ir::kBodyAxis ? kCodeOfAxis : command.operand.code();
    return uint32_t{operation.chanceNumber} << 24 | (operation.takesOperand() ? substrate : 0);
  }

  NEURULA_PORTABLE RandomWords roll(uint32_t cell, uint32_t tag, uint32_t occurrence) const {
    return randomBlock(seed, {step, cell, tag, occurrence});
  }
};

}  // namespace neurula
