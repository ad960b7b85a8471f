#pragma once

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace neurula {

/// Reads all of `text` as the nearest float. Unlike `parseNumber`, it takes a number that is too small for a
/// float, such as `1e-60`, as 0. It never gives -0.
inline std::optional<float> parseFloat(std::string_view text) {
  if (const std::optional<float> value = parseNumber<float>(text)) return *value + 0.0F;
  const std::optional<long double> wide = parseNumber<long double>(text);
  if (wide && std::abs(*wide) < 1) return static_cast<float>(*wide) + 0.0F;
  return std::nullopt;
}

/// Reads a level, which is a number from 0 to 1. A scaler's rounding can leave one just outside, such as
/// 1.0000001, and that is taken as the bound.
inline std::optional<float> parseLevel(std::string_view text) {
  constexpr float kRoundingError = 1e-6F;
  const std::optional<float> value = parseFloat(text);
  if (value && *value >= -kRoundingError && *value <= 1 + kRoundingError)
    return std::clamp(*value, 0.0F, 1.0F);
  return std::nullopt;
}

}  // namespace neurula
