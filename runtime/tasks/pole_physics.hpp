// The physics of a cart that balances poles, written once for one episode and for several side by side.
// `Real` is `double`, or a SIMD vector with the same operations and the same bits in each lane. The functions
// are always inlined, so that they are compiled for their caller's instruction set.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string_view>

#include "support/random.hpp"

namespace neurula::poles {

inline constexpr double kGravity = 9.8;
inline constexpr double kCartMass = 1;
inline constexpr double kFullForce = 10;
inline constexpr double kHalfTrack = 2.4;
inline constexpr double kDegree = std::numbers::pi / 180;
inline constexpr double kFullSpeed = 2;

/// The organism's steps in a step of physics: time for a signal to pass a relay and an output neuron, and to
/// reach the actuator.
inline constexpr uint32_t kTissueSteps = 3;

struct Pole {
  double mass;
  double halfLength;
  double friction;
};

/// The cart's position and velocity, and then each pole's angle and angular velocity.
template <class Real, size_t poleCount>
using State = std::array<Real, 2 + 2 * poleCount>;

inline double ifGreater(double a, double b, double then, double otherwise) {
  return a > b ? then : otherwise;
}
inline double clamp(double value, double low, double high) { return std::clamp(value, low, high); }

/// By Taylor's series, which is exact to rounding for a pole that is still up. The library's sine would not
/// give the same bits on every machine.
template <class Real>
[[gnu::always_inline]] inline std::array<Real, 2> sineAndCosine(const Real& angle) {
  Real sine = 1;
  Real cosine = 1;
#pragma GCC unroll 8
  for (int n = 16; n > 0; n -= 2) {
    sine = 1 - sine * (angle * angle * (1.0 / (n * (n + 1))));
    cosine = 1 - cosine * (angle * angle * (1.0 / (n * (n - 1))));
  }
  return {angle * sine, cosine};
}

/// The equations of motion of a cart on a smooth track, with any number of uniform poles hinged on it.
template <class Real, size_t count>
[[gnu::always_inline]] inline State<Real, count> rates(const State<Real, count>& state,
                                                       const std::array<Pole, count>& poles,
                                                       const Real& push) {
  std::array<Real, count> cosines{};
  std::array<Real, count> falls{};
  Real force = push;
  Real mass = kCartMass;
  for (size_t i = 0; i < count; ++i) {
    const auto [sine, cosine] = sineAndCosine(state[2 + 2 * i]);
    const auto [poleMass, halfLength, friction] = poles[i];
    const Real spin = state[3 + 2 * i];
    cosines[i] = cosine;
    falls[i] = kGravity * sine - friction * spin / (poleMass * halfLength);
    force = force + poleMass * (halfLength * spin * spin * sine - 0.75 * cosine * falls[i]);
    mass = mass + poleMass * (1 - 0.75 * cosine * cosine);
  }
  State<Real, count> result{state[1], force / mass};
  for (size_t i = 0; i < count; ++i) {
    result[2 + 2 * i] = state[3 + 2 * i];
    result[3 + 2 * i] = 0.75 * (falls[i] - result[1] * cosines[i]) / poles[i].halfLength;
  }
  return result;
}

template <class Real, size_t size>
[[gnu::always_inline]] inline std::array<Real, size> advanced(const std::array<Real, size>& state,
                                                              const std::array<Real, size>& rate,
                                                              double time) {
  std::array<Real, size> result;
  for (size_t i = 0; i < size; ++i) result[i] = state[i] + time * rate[i];
  return result;
}

/// One pole, pushed with full force one way or the other, by Euler's method.
struct CartPole {
  static constexpr std::string_view kName = "cart-pole";
  static constexpr std::array kPoles{Pole{0.1, 0.5, 0}};
  static constexpr size_t kVariables = 4;
  static constexpr double kFallen = 12 * kDegree;
  static constexpr uint64_t kPhysicsSteps = 500;

  static State<double, 1> start(Random random) {
    State<double, 1> state;
    for (double& value : state) value = 0.1 * random.unit() - 0.05;
    return state;
  }

  template <class Real>
  [[gnu::always_inline]] static State<Real, 1> next(const State<Real, 1>& state, const Real& output) {
    const Real force = ifGreater(output, 0.5, kFullForce, -kFullForce);
    return advanced(state, rates(state, kPoles, force), 0.02);
  }
};

/// Two poles and a graded force, by two steps of the classical Runge-Kutta method.
struct DoublePole {
  static constexpr std::string_view kName = "double-pole";
  static constexpr std::array kPoles{Pole{0.1, 0.5, 2e-6}, Pole{0.01, 0.05, 2e-6}};
  static constexpr size_t kVariables = 6;
  static constexpr double kFallen = 36 * kDegree;
  static constexpr uint64_t kPhysicsSteps = 100'000;

  static State<double, 2> start(Random /*random*/) { return {0, 0, kDegree, 0, 0, 0}; }

  template <class Real>
  [[gnu::always_inline]] static State<Real, 2> next(const State<Real, 2>& before, const Real& output) {
    constexpr double kTime = 0.01;
    const Real force = (2.0 * output - 1) * kFullForce;
    State<Real, 2> state = before;
    for (int half = 0; half < 2; ++half) {
      const State<Real, 2> k1 = rates(state, kPoles, force);
      const State<Real, 2> k2 = rates(advanced(state, k1, kTime / 2), kPoles, force);
      const State<Real, 2> k3 = rates(advanced(state, k2, kTime / 2), kPoles, force);
      const State<Real, 2> k4 = rates(advanced(state, k3, kTime), kPoles, force);
      state = advanced(state, advanced(advanced(advanced(k1, k2, 2), k3, 2), k4, 1), kTime / 6);
    }
    return state;
  }
};

/// The state in which a life's episode starts.
template <class Physics>
auto startOf(uint64_t seed, uint64_t episode) {
  return Physics::start(Random(seed, Random::Purpose::Task, static_cast<uint32_t>(episode)));
}

/// The value at which a variable's sensor reads 1. An episode fails where a position or an angle passes it.
template <class Physics>
constexpr double limitOf(size_t variable) {
  if (variable % 2 == 1) return kFullSpeed;
  return variable == 0 ? kHalfTrack : Physics::kFallen;
}

/// What a variable's sensor reads, before it is rounded to a float.
template <class Physics, class Real>
[[gnu::always_inline]] inline Real sensed(size_t variable, const Real& value) {
  return 0.5 + 0.5 * clamp(value / limitOf<Physics>(variable), -1.0, 1.0);
}

/// `valueOf(variable)` gives an episode's state.
template <class Physics, class Reader>
bool hasFailed(Reader valueOf) {
  bool failed = false;
  for (size_t variable = 0; variable < Physics::kVariables; variable += 2)
    failed |= !(std::fabs(valueOf(variable)) <= limitOf<Physics>(variable));
  return failed;
}

}  // namespace neurula::poles
