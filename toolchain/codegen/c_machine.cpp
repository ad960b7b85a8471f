#include "toolchain/codegen/c_machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using Precedence = CExpression::Precedence;

std::string enclosedIf(bool needsParentheses, const CExpression& operand) {
  return needsParentheses ? fmt::format("({})", operand.text) : operand.text;
}

/// Floats are not associative, so a right operand of the same precedence keeps its parentheses.
CExpression binary(const CExpression& left, char sign, const CExpression& right, Precedence precedence) {
  return {fmt::format("{} {} {}", enclosedIf(left.precedence < precedence, left), sign,
                      enclosedIf(right.precedence <= precedence, right)),
          precedence};
}

}  // namespace

std::string inCapitals(std::string name) {
  std::ranges::transform(name, name.begin(), toUpper);
  return name;
}

CExpression CExpression::of(float value) {
  NEURULA_ASSERT(std::isfinite(value));
  const std::string digits = fmt::to_string(value);
  return {digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f")};
}

CExpression CMachine::add(const CExpression& a, const CExpression& b) {
  return binary(a, '+', b, Precedence::Sum);
}

CExpression CMachine::subtract(const CExpression& a, const CExpression& b) {
  return binary(a, '-', b, Precedence::Sum);
}

CExpression CMachine::multiply(const CExpression& a, const CExpression& b) {
  return binary(a, '*', b, Precedence::Product);
}

CExpression CMachine::ifZero(const CExpression& test, const CExpression& then, const CExpression& otherwise) {
  const auto operand = [](const CExpression& each) {
    return enclosedIf(each.precedence == Precedence::Conditional, each);
  };
  return {fmt::format("{} == 0 ? {} : {}", operand(test), operand(then), operand(otherwise)),
          Precedence::Conditional};
}

CExpression CMachine::min(const CExpression& a, const CExpression& b) const {
  usesMin_ = true;
  return {fmt::format("{}_min({}, {})", prefix_, a.text, b.text)};
}

CExpression CMachine::max(const CExpression& a, const CExpression& b) const {
  usesMax_ = true;
  return {fmt::format("{}_max({}, {})", prefix_, a.text, b.text)};
}

CExpression CMachine::flush(const CExpression& a) const {
  usesFlush_ = true;
  return {fmt::format("{}_flush({})", prefix_, a.text)};
}

CExpression CMachine::clamp(const CExpression& a) const {
  usesClamp_ = true;
  return {fmt::format("{}_clamp({})", prefix_, a.text)};
}

std::string CMachine::helpers() const {
  std::string text;
  const auto define = [&](std::string_view signature, std::string_view result) {
    text += fmt::format("static float {}_{} {{ return {}; }}\n", prefix_, signature, result);
  };
  if (usesMin_) define("min(float a, float b)", "b < a ? b : a");
  if (usesMax_) define("max(float a, float b)", "a < b ? b : a");
  if (usesFlush_)
    define("flush(float a)", fmt::format("a < {} ? 0.0f : a", CExpression::of(threshold_).text));
  if (usesClamp_) define("clamp(float a)", "a > 0.0f ? (a < 1.0f ? a : 1.0f) : 0.0f");
  return text;
}

}  // namespace neurula
