#pragma once

#include <algorithm>
#include <cmath>

namespace neurula::embryo {

/// In cell widths.
struct Vector {
  float x = 0, y = 0, z = 0;

  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector operator*(Vector a, float factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
  friend bool operator==(const Vector&, const Vector&) = default;

  float squaredLength() const { return x * x + y * y + z * z; }
  /// Zero where it is too short to have a direction.
  Vector unit() const {
    constexpr float kShortest = 1e-30F;
    return squaredLength() < kShortest ? Vector() : *this * (1 / std::sqrt(squaredLength()));
  }
  Vector shortenedToUnit() const { return squaredLength() > 1 ? unit() : *this; }
};

/// The box, as far as a cell's centre can go.
inline constexpr float kLowest = 0.5F;
inline constexpr float kHighest = 15.5F;

inline Vector clampedToBox(Vector point) {
  const auto clamp = [](float value) { return std::clamp(value, kLowest, kHighest); };
  return {clamp(point.x), clamp(point.y), clamp(point.z)};
}

inline bool overlap(Vector a, Vector b) { return (a - b).squaredLength() < 0.99F; }

/// 2 to a power, by Taylor's series. The library's own would not give the same bits on every machine.
inline float powerOfTwo(float exponent) {
  const float whole = std::round(exponent);
  const double x = (exponent - whole) * 0.6931471805599453;
  double sum = 1;
  for (int term = 7; term > 0; --term) sum = 1 + sum * (x * (1.0 / term));
  return std::ldexp(static_cast<float>(sum), static_cast<int>(whole));
}

}  // namespace neurula::embryo
