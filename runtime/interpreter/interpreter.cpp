#include "runtime/interpreter/interpreter.hpp"

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/interpreter/interpreter.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// One number for all that varies between instructions, so that decoding one takes a single jump.
constexpr unsigned formOf(ir::Primitive primitive, bool loads, bool stores) {
  return 4 * static_cast<unsigned>(primitive) + (loads ? 2 : 0) + (stores ? 1 : 0);
}

template <ir::Primitive primitive, bool loads, bool stores, size_t count>
HWY_INLINE void execute(const VectorMachine& machine, std::array<Floats, count>& values,
                        const ir::Instruction& instruction, float* const* rows, size_t first) {
  const float* a = loads ? rows[instruction.a] + first : nullptr;
  const float* b = arity(primitive) >= 2 ? rows[instruction.b] + first : nullptr;
  const float* c = arity(primitive) >= 3 ? rows[instruction.c] + first : nullptr;
  float* out = stores ? rows[instruction.out] + first : nullptr;
  HWY_UNROLL(16)
  for (size_t i = 0; i < count; ++i) {
    if constexpr (loads) values[i] = load(a + i * kLanes);
    values[i] =
        ir::apply(machine, primitive, values[i], arity(primitive) >= 2 ? load(b + i * kLanes) : values[i],
                  arity(primitive) >= 3 ? load(c + i * kLanes) : values[i]);
    if constexpr (stores) store(values[i], out + i * kLanes);
  }
}

/// Runs all the instructions on `count` vectors, which share the cost of decoding each.
template <size_t count>
HWY_INLINE void runGroup(std::span<const ir::Instruction> instructions, float* const* rows, size_t first,
                         const VectorMachine& machine) {
  std::array<Floats, count> values{};
  for (const ir::Instruction& instruction : instructions) {
    switch (formOf(instruction.primitive, instruction.a != ir::kNoRow, instruction.out != ir::kNoRow)) {
#define NEURULA_FORM(Name, loads, stores)                                                   \
  case formOf(ir::Primitive::Name, loads, stores):                                          \
    execute<ir::Primitive::Name, loads, stores>(machine, values, instruction, rows, first); \
    break;
#define NEURULA_FORMS(Name)        \
  NEURULA_FORM(Name, false, false) \
  NEURULA_FORM(Name, false, true) NEURULA_FORM(Name, true, false) NEURULA_FORM(Name, true, true)
      NEURULA_FOR_EACH_PRIMITIVE(NEURULA_FORMS)
#undef NEURULA_FORMS
#undef NEURULA_FORM
      default: __builtin_unreachable();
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
  const VectorMachine machine{splat(threshold)};
  if (lanes <= kLanes) return runGroup<1>(instructions, rows, 0, machine);
  runGroups<10, 4, 2, 1>(instructions, rows, 0, lanes, machine);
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
