#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace neurula {

/// A name as C writes that of a constant.
std::string inCapitals(std::string name);

/// C functions go between these two. Compilers otherwise fuse a product and a sum where the processor can,
/// which changes the last bit. GCC ignores the standard's pragma, and has its own.
inline constexpr std::string_view kBeginUnfused =
    R"(/* Each product is rounded before it is added, as in Neurula itself. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("fp-contract=off")
#else
#pragma STDC FP_CONTRACT OFF
#endif
)";
inline constexpr std::string_view kEndUnfused = R"(#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC pop_options
#else
#pragma STDC FP_CONTRACT DEFAULT
#endif
)";

/// The text of a C expression of type `float`.
struct CExpression {
  /// How tightly its outermost operator binds.
  enum class Precedence : uint8_t { Conditional, Sum, Product, Primary };

  std::string text;
  Precedence precedence = Precedence::Primary;

  /// A literal that reads back to the same bits. `value` must be finite.
  static CExpression of(float value);
};

/// A machine for `ir::apply` and `rules::` whose values are C expressions. Running the model's arithmetic on
/// it prints that arithmetic, in the same order of operations.
class CMachine {
 public:
  /// The helper functions that the expressions call have names that start with `prefix`.
  CMachine(std::string prefix, float threshold) : prefix_(std::move(prefix)), threshold_(threshold) {}

  static CExpression zero() { return CExpression::of(0); }
  static CExpression one() { return CExpression::of(1); }
  static CExpression add(const CExpression& a, const CExpression& b);
  static CExpression subtract(const CExpression& a, const CExpression& b);
  static CExpression multiply(const CExpression& a, const CExpression& b);
  static CExpression ifZero(const CExpression& test, const CExpression& then, const CExpression& otherwise);
  CExpression min(const CExpression& a, const CExpression& b) const;
  CExpression max(const CExpression& a, const CExpression& b) const;
  CExpression flush(const CExpression& a) const;
  /// Brings any float into [0, 1]. NaN and -0 become 0.
  CExpression clamp(const CExpression& a) const;

  /// The definitions of the helpers that have been called. Compilers warn of any other.
  std::string helpers() const;

 private:
  std::string prefix_;
  float threshold_;
  // The model's arithmetic takes its machine as a constant.
  mutable bool usesMin_ = false, usesMax_ = false, usesFlush_ = false, usesClamp_ = false;
};

}  // namespace neurula
