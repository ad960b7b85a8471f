// The arithmetic of a gene kernel, written once for every engine.
#pragma once

#include <algorithm>
#include <cstdint>

#include "support/portable.hpp"

namespace neurula::ir {

/// An operation on up to three values, a, b and c, in every lane.
enum class Primitive : uint8_t {
  Copy,        ///< a
  Add,         ///< a + b
  Subtract,    ///< a - b
  Multiply,    ///< a * b
  Min,         ///< min(a, b)
  Max,         ///< max(a, b)
  AddCapped,   ///< min(1, a + b)
  SubFloored,  ///< max(0, a - b)
  Complement,  ///< 1 - a
  Flush,       ///< 0 where a is under the threshold, else a
  IfAny,       ///< a where b is not 0, else 0
  IfNone,      ///< a where b is 0, else 0
  Replace,     ///< c where b is not 0, else a
  Settle,      ///< flush(min(1, b * c + a)): a level b of which the share c is kept, with a added
};

/// Expands `X(Name)` for each primitive, to write a switch in which the primitive is a constant.
// clang-format off
#define NEURULA_FOR_EACH_PRIMITIVE(X) \
  X(Copy) X(Add) X(Subtract) X(Multiply) X(Min) X(Max) X(AddCapped) X(SubFloored) X(Complement) X(Flush) \
  X(IfAny) X(IfNone) X(Replace) X(Settle)
// clang-format on

constexpr int arity(Primitive primitive) {
  using enum Primitive;
  if (primitive == Copy || primitive == Complement || primitive == Flush) return 1;
  return primitive == Replace || primitive == Settle ? 3 : 2;
}

constexpr bool commutes(Primitive primitive) {
  using enum Primitive;
  return primitive == Add || primitive == Multiply || primitive == Min || primitive == Max ||
         primitive == AddCapped;
}

/// `Machine` supplies the values: floats on a CPU or a GPU, SIMD vectors or LLVM's. `ScalarMachine` shows
/// what it must have. Always inlined, so that it is compiled for its caller's instruction set.
template <class Machine, class Value>
[[gnu::always_inline]] NEURULA_PORTABLE inline Value apply(const Machine& m, Primitive primitive,
                                                           const Value& a, const Value& b, const Value& c) {
  switch (primitive) {
    case Primitive::Copy: return a;
    case Primitive::Add: return m.add(a, b);
    case Primitive::Subtract: return m.subtract(a, b);
    case Primitive::Multiply: return m.multiply(a, b);
    case Primitive::Min: return m.min(a, b);
    case Primitive::Max: return m.max(a, b);
    case Primitive::AddCapped: return m.min(m.add(a, b), m.one());
    case Primitive::SubFloored: return m.max(m.subtract(a, b), m.zero());
    case Primitive::Complement: return m.subtract(m.one(), a);
    case Primitive::Flush: return m.flush(a);
    case Primitive::IfAny: return m.ifZero(b, m.zero(), a);
    case Primitive::IfNone: return m.ifZero(b, a, m.zero());
    case Primitive::Replace: return m.ifZero(b, a, c);
    case Primitive::Settle: return m.flush(m.min(m.add(m.multiply(b, c), a), m.one()));
  }
  __builtin_unreachable();
}

struct ScalarMachine {
  float threshold = 0;

  static constexpr float zero() { return 0; }
  static constexpr float one() { return 1; }
  static constexpr float add(float a, float b) { return a + b; }
  static constexpr float subtract(float a, float b) { return a - b; }
  static constexpr float multiply(float a, float b) { return a * b; }
  static constexpr float min(float a, float b) { return std::min(a, b); }
  static constexpr float max(float a, float b) { return std::max(a, b); }
  static constexpr float ifZero(float test, float then, float otherwise) {
    return test == 0 ? then : otherwise;
  }
  constexpr float flush(float a) const { return a < threshold ? 0 : a; }
};

/// The top of the `threshold` setting's range. No world flushes a value at or above it.
inline constexpr float kHighestThreshold = 0.1F;

}  // namespace neurula::ir
