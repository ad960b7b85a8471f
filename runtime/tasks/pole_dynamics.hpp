// The tasks in which the output pushes a cart that balances poles. dynamics.hpp has their members' contract.
#pragma once

#include "runtime/tasks/dynamics.hpp"

namespace neurula::control {
namespace poles {

inline constexpr double kGravity = 9.8;
inline constexpr double kCartMass = 1;
inline constexpr double kFullForce = 10;
inline constexpr double kHalfTrack = 2.4;
inline constexpr double kDegree = kPi / 180;
inline constexpr double kFullSpeed = 2;

struct Pole {
  double mass;
  double halfLength;
  double friction;
};

/// The cart's position and velocity, and then each pole's angle and angular velocity.
template <class Real, size_t poleCount>
using State = std::array<Real, 2 + 2 * poleCount>;

/// A pole that is still up needs no range reduction, and fewer terms of Taylor's series than `sineAndCosine`.
template <class Real>
NEURULA_FORMULA std::array<Real, 2> sineAndCosineNearZero(const Real& angle) {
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
NEURULA_FORMULA State<Real, count> rates(const State<Real, count>& state,
                                         const std::array<Pole, count>& poles, const Real& push) {
  std::array<Real, count> cosines{};
  std::array<Real, count> falls{};
  Real force = push;
  Real mass = kCartMass;
#pragma GCC unroll 2
  for (size_t i = 0; i < count; ++i) {
    const auto [sine, cosine] = sineAndCosineNearZero(state[2 + 2 * i]);
    const auto [poleMass, halfLength, friction] = poles[i];
    const Real spin = state[3 + 2 * i];
    cosines[i] = cosine;
    falls[i] = kGravity * sine - friction * spin / (poleMass * halfLength);
    force = force + poleMass * (halfLength * spin * spin * sine - 0.75 * cosine * falls[i]);
    mass = mass + poleMass * (1 - 0.75 * cosine * cosine);
  }
  State<Real, count> result{state[1], force / mass};
#pragma GCC unroll 2
  for (size_t i = 0; i < count; ++i) {
    result[2 + 2 * i] = state[3 + 2 * i];
    result[3 + 2 * i] = 0.75 * (falls[i] - result[1] * cosines[i]) / poles[i].halfLength;
  }
  return result;
}

/// The value at which a variable's sensor reads 1. An episode fails where a position or an angle passes it.
constexpr double limitOf(size_t variable, double fallen) {
  if (variable % 2 == 1) return kFullSpeed;
  return variable == 0 ? kHalfTrack : fallen;
}

template <class Real, size_t size>
NEURULA_FORMULA std::array<Real, size> levels(const std::array<Real, size>& state, double fallen) {
  std::array<Real, size> result;
#pragma GCC unroll 8
  for (size_t i = 0; i < size; ++i) result[i] = 0.5 + 0.5 * clamp(state[i] / limitOf(i, fallen), -1.0, 1.0);
  return result;
}

/// The transition that led to this state.
template <class Real, size_t size>
NEURULA_FORMULA Transition<Real> survival(const std::array<Real, size>& state, double fallen) {
  Real fails = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < size; i += 2)
    fails = ifGreater(state[i], limitOf(i, fallen), 1, ifGreater(-limitOf(i, fallen), state[i], 1, fails));
  return {1, fails};
}

}  // namespace poles

/// One pole, pushed with full force one way or the other, by Euler's method.
struct CartPole {
  static constexpr Rules kRules{
      .name = "cart-pole", .mostActions = 500, .scoresSurvival = true, .episodesInSearch = 8};
  static constexpr std::array<std::string_view, 4> kSensors{};
  static constexpr std::array<std::string_view, 1> kActuators{};
  static constexpr std::array kPoles{poles::Pole{0.1, 0.5, 0}};
  static constexpr double kFallen = 12 * poles::kDegree;

  static std::array<double, 4> start(Random random) {
    std::array<double, 4> state{};
    for (double& value : state) value = 0.1 * random.unit() - 0.05;
    return state;
  }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 4> sense(const std::array<Real, 4>& state) {
    return poles::levels(state, kFallen);
  }

  template <class Real>
  NEURULA_FORMULA static Transition<Real> act(std::array<Real, 4>& state,
                                              const std::array<Real, 1>& outputs) {
    const Real force = ifGreater(outputs[0], 0.5, poles::kFullForce, -poles::kFullForce);
    state = advanced(state, poles::rates(state, kPoles, force), 0.02);
    return poles::survival(state, kFallen);
  }
};

/// Two poles and a graded force, by two steps of the classical Runge-Kutta method.
struct DoublePole {
  static constexpr Rules kRules{
      .name = "double-pole", .mostActions = 100'000, .scoresSurvival = true, .isWorthCaching = true};
  static constexpr std::array<std::string_view, 6> kSensors{};
  static constexpr std::array<std::string_view, 1> kActuators{};
  static constexpr std::array kPoles{poles::Pole{0.1, 0.5, 2e-6}, poles::Pole{0.01, 0.05, 2e-6}};
  static constexpr double kFallen = 36 * poles::kDegree;

  static constexpr Rules rulesNamed(std::string_view name) {
    Rules rules = kRules;
    rules.name = name;
    return rules;
  }

  static std::array<double, 6> start(Random /*random*/) { return {0, 0, poles::kDegree, 0, 0, 0}; }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 6> sense(const std::array<Real, 6>& state) {
    return poles::levels(state, kFallen);
  }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 6> rates(const std::array<Real, 6>& state, const Real& force) {
    return poles::rates(state, kPoles, force);
  }

  template <class Real>
  NEURULA_FORMULA static Transition<Real> act(std::array<Real, 6>& state,
                                              const std::array<Real, 1>& outputs) {
    const Real force = (2.0 * outputs[0] - 1) * poles::kFullForce;
    for (int half = 0; half < 2; ++half) state = rungeKutta<DoublePole>(state, force, 0.01);
    return poles::survival(state, kFallen);
  }
};

/// The start of Gomez, Schmidhuber and Miikkulainen (2008).
struct StandardDoublePole : DoublePole {
  static constexpr Rules kRules = rulesNamed("double-pole-standard");
  static constexpr auto kSensors = std::to_array<std::string_view>(
      {"position", "velocity", "long_angle", "long_spin", "short_angle", "short_spin"});
  static constexpr auto kActuators = std::to_array<std::string_view>({"force"});

  static std::array<double, 6> start(Random /*random*/) { return {0, 0, 4 * poles::kDegree, 0, 0, 0}; }
};

/// It senses no velocity, so the organism has to work them out.
struct BlindDoublePole : StandardDoublePole {
  static constexpr Rules kRules = rulesNamed("double-pole-blind");
  static constexpr auto kSensors = std::to_array<std::string_view>({"position", "long_angle", "short_angle"});

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 3> sense(const std::array<Real, 6>& state) {
    const std::array<Real, 6> all = DoublePole::sense(state);
    return {all[0], all[2], all[4]};
  }
};

}  // namespace neurula::control
