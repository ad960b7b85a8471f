#include "runtime/interpreter/interpreter.hpp"

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/interpreter/interpreter.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

template <ir::Primitive primitive, size_t count>
HWY_INLINE void execute(const VectorMachine& machine, std::array<Floats, count>& values,
                        const ir::Instruction& instruction, float* const* rows, size_t first) {
  const float* b = arity(primitive) >= 2 ? rows[instruction.b] + first : nullptr;
  const float* c = arity(primitive) >= 3 ? rows[instruction.c] + first : nullptr;
  HWY_UNROLL(16)
  for (size_t i = 0; i < count; ++i) {
    values[i] =
        ir::apply(machine, primitive, values[i], arity(primitive) >= 2 ? load(b + i * kLanes) : values[i],
                  arity(primitive) >= 3 ? load(c + i * kLanes) : values[i]);
  }
}

/// Runs all the instructions on `count` vectors, which share the cost of decoding each.
template <size_t count>
HWY_INLINE void runGroup(std::span<const ir::Instruction> instructions, float* const* rows, size_t first,
                         const VectorMachine& machine) {
  std::array<Floats, count> values{};
  for (const ir::Instruction& instruction : instructions) {
    if (instruction.a != ir::kNoRow) {
      const float* a = rows[instruction.a] + first;
      HWY_UNROLL(16)
      for (size_t i = 0; i < count; ++i) values[i] = load(a + i * kLanes);
    }
    switch (instruction.primitive) {
#define NEURULA_CASE(Name) \
  case ir::Primitive::Name: execute<ir::Primitive::Name>(machine, values, instruction, rows, first); break;
      NEURULA_FOR_EACH_PRIMITIVE(NEURULA_CASE)
#undef NEURULA_CASE
      default: __builtin_unreachable();
    }
    if (instruction.out != ir::kNoRow) {
      float* out = rows[instruction.out] + first;
      HWY_UNROLL(16)
      for (size_t i = 0; i < count; ++i) store(values[i], out + i * kLanes);
    }
  }
}

/// Covers the vectors from `first` on with groups of the first size, and what is left with the later sizes.
template <size_t count, size_t... smaller>
HWY_INLINE void runGroups(std::span<const ir::Instruction> instructions, float* const* rows, size_t first,
                          size_t lanes, const VectorMachine& machine) {
  for (; first + (count - 1) * kLanes < lanes; first += count * kLanes)
    runGroup<count>(instructions, rows, first, machine);
  if constexpr (sizeof...(smaller) > 0) runGroups<smaller...>(instructions, rows, first, lanes, machine);
}

void interpret(std::span<const ir::Instruction> instructions, float* const* rows, size_t lanes,
               float threshold) {
  runGroups<10, 4, 2, 1>(instructions, rows, 0, lanes, VectorMachine{splat(threshold)});
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula {

Interpreter::Interpreter(const ir::KernelCode& code, ir::SimdLevel level)
    : instructions_(code.instructions), run_(NEURULA_SIMD_SELECT(level, interpret)) {}

}  // namespace neurula
#endif
