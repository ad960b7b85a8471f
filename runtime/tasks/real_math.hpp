// Arithmetic for formulas that are written once for one episode and for several side by side. `Real` is
// `double`, or `Doubles` with the same operations and the same bits in each lane. Such formulas are always
// inlined, so that they are compiled for their caller's instruction set.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <numbers>

#define NEURULA_FORMULA [[gnu::always_inline]] inline

namespace neurula::control {

inline constexpr double kPi = std::numbers::pi;

inline double ifGreater(double a, double b, double then, double otherwise) {
  return a > b ? then : otherwise;
}
inline double clamp(double value, double low, double high) { return std::clamp(value, low, high); }
inline double roundedToFloat(double value) { return static_cast<float>(value); }

/// The nearest whole number, for a value of less than 2^51 either way.
template <class Real>
NEURULA_FORMULA Real rounded(const Real& value) {
  constexpr double kWithoutFraction = 0x1.8p52;
  return (value + kWithoutFraction) - kWithoutFraction;
}

/// The same direction as an angle from -pi to pi.
template <class Real>
NEURULA_FORMULA Real wrapped(const Real& angle) {
  return angle - 2 * kPi * rounded(angle * (0.5 / kPi));
}

/// To within 1e-15 for an angle of up to a million either way. The library's functions would not give the
/// same bits on every machine.
template <class Real>
NEURULA_FORMULA std::array<Real, 2> sineAndCosine(const Real& angle) {
  constexpr size_t kTerms = 11;
  constexpr auto kTaylor = [] {
    std::array<double, 2 * kTerms> coefficients{1, 1};
    for (size_t n = 2; n < coefficients.size(); ++n)
      coefficients[n] = -coefficients[n - 2] / static_cast<double>(n * (n - 1));
    return coefficients;
  }();
  // The head of pi has so few bits that its multiples are exact.
  constexpr double kHeadOfPi = static_cast<float>(kPi);
  constexpr double kTailOfPi = -8.742278000372485e-8;

  const Real halfTurns = rounded(angle * (1 / kPi));
  const Real rest = (angle - halfTurns * kHeadOfPi) - halfTurns * kTailOfPi;
  const Real parity = halfTurns - 2 * rounded(0.5 * halfTurns);
  const Real sign = 1 - 2 * parity * parity;
  Real sine = kTaylor[2 * kTerms - 1];
  Real cosine = kTaylor[2 * kTerms - 2];
#pragma GCC unroll 16
  for (size_t n = 2 * kTerms - 2; n > 0; n -= 2) {
    sine = kTaylor[n - 1] + sine * (rest * rest);
    cosine = kTaylor[n - 2] + cosine * (rest * rest);
  }
  return {sign * rest * sine, sign * cosine};
}

/// One step of Euler's method.
template <class Real, size_t size>
NEURULA_FORMULA std::array<Real, size> advanced(const std::array<Real, size>& state,
                                                const std::array<Real, size>& rate, double time) {
  std::array<Real, size> result;
#pragma GCC unroll 8
  for (size_t i = 0; i < size; ++i) result[i] = state[i] + time * rate[i];
  return result;
}

/// One step of the classical Runge-Kutta method, where `System::rates(state, force)` gives the derivatives.
template <class System, class Real, size_t size>
NEURULA_FORMULA std::array<Real, size> rungeKutta(const std::array<Real, size>& state, const Real& force,
                                                  double time) {
  const auto k1 = System::rates(state, force);
  const auto k2 = System::rates(advanced(state, k1, time / 2), force);
  const auto k3 = System::rates(advanced(state, k2, time / 2), force);
  const auto k4 = System::rates(advanced(state, k3, time), force);
  return advanced(state, advanced(advanced(advanced(k1, k2, 2), k3, 2), k4, 1), time / 6);
}

}  // namespace neurula::control
