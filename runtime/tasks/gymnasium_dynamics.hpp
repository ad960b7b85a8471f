// Three of Gymnasium's classic control tasks, with the sensors and actuators that `neurula.Environment` gives
// them. dynamics.hpp has their members' contract, and bench/against_gymnasium.py compares them with the
// originals.
#pragma once

#include "runtime/tasks/dynamics.hpp"

namespace neurula::control {

/// A value's place between its bounds. Gymnasium rounds all three to floats.
template <class Real>
NEURULA_FORMULA Real levelInBox(const Real& value, double low, double high) {
  const double least = roundedToFloat(low);
  const double most = roundedToFloat(high);
  return (clamp(roundedToFloat(value), least, most) - least) / (most - least);
}

/// -1, 0 or 1, for the first of three outputs that is the highest.
template <class Real>
NEURULA_FORMULA Real chosenDirection(const std::array<Real, 3>& outputs) {
  const Real higher = ifGreater(outputs[1], outputs[0], outputs[1], outputs[0]);
  return ifGreater(outputs[2], higher, 1, ifGreater(outputs[1], outputs[0], 0, -1));
}

/// `Acrobot-v1`: two links hang from a pivot, and a weak motor between them has to swing the tip up high.
/// The variables are the upper link's angle from hanging, the lower's from the upper, and their rates.
struct Acrobot {
  static constexpr Rules kRules{.name = "acrobot",
                                .mostActions = 500,
                                .goal = -100,
                                .poorReturn = -200,
                                .lowestReward = -1,
                                .episodesInSearch = 8};
  static constexpr auto kSensors = std::to_array<std::string_view>(
      {"upper_cos", "upper_sin", "lower_cos", "lower_sin", "upper_spin", "lower_spin"});
  static constexpr auto kActuators = std::to_array<std::string_view>({"backward", "coast", "forward"});
  static constexpr double kUpperTopSpin = 4 * kPi;
  static constexpr double kLowerTopSpin = 9 * kPi;

  static std::array<double, 4> start(Random random) {
    std::array<double, 4> state{};
    for (double& value : state) value = roundedToFloat(0.2 * random.unit() - 0.1);
    return state;
  }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 6> sense(const std::array<Real, 4>& state) {
    const auto [upperSine, upperCosine] = sineAndCosine(state[0]);
    const auto [lowerSine, lowerCosine] = sineAndCosine(state[1]);
    return {levelInBox(upperCosine, -1, 1),
            levelInBox(upperSine, -1, 1),
            levelInBox(lowerCosine, -1, 1),
            levelInBox(lowerSine, -1, 1),
            levelInBox(state[2], -kUpperTopSpin, kUpperTopSpin),
            levelInBox(state[3], -kLowerTopSpin, kLowerTopSpin)};
  }

  /// Solves Lagrange's equations by Cramer's rule. Each link has a mass, a length and a moment of inertia of
  /// 1, and its centre of mass in the middle.
  template <class Real>
  NEURULA_FORMULA static std::array<Real, 4> rates(const std::array<Real, 4>& state, const Real& torque) {
    constexpr double kGravity = 9.8;
    constexpr double kLowerInertia = 1.25;
    const auto& [upper, lower, upperSpin, lowerSpin] = state;
    const auto [upperSine, upperCosine] = sineAndCosine(upper);
    const auto [lowerSine, lowerCosine] = sineAndCosine(lower);
    const Real upperInertia = 3.5 + lowerCosine;
    const Real coupling = kLowerInertia + 0.5 * lowerCosine;
    const Real lowerWeight = 0.5 * kGravity * (upperSine * lowerCosine + upperCosine * lowerSine);
    const Real onUpper =
        lowerSine * lowerSpin * (0.5 * lowerSpin + upperSpin) - 1.5 * kGravity * upperSine - lowerWeight;
    const Real onLower = torque - 0.5 * lowerSine * upperSpin * upperSpin - lowerWeight;
    const Real scale = 1 / (upperInertia * kLowerInertia - coupling * coupling);
    return {upperSpin, lowerSpin, (kLowerInertia * onUpper - coupling * onLower) * scale,
            (upperInertia * onLower - coupling * onUpper) * scale};
  }

  template <class Real>
  NEURULA_FORMULA static Transition<Real> act(std::array<Real, 4>& state,
                                              const std::array<Real, 3>& outputs) {
    const std::array<Real, 4> next = rungeKutta<Acrobot>(state, chosenDirection(outputs), 0.2);
    state = {wrapped(next[0]), wrapped(next[1]), clamp(next[2], -kUpperTopSpin, kUpperTopSpin),
             clamp(next[3], -kLowerTopSpin, kLowerTopSpin)};
    const auto [upperSine, upperCosine] = sineAndCosine(state[0]);
    const auto [lowerSine, lowerCosine] = sineAndCosine(state[1]);
    const Real heightOfTip = upperSine * lowerSine - upperCosine * lowerCosine - upperCosine;
    const Real isUp = ifGreater(heightOfTip, 1, 1, 0);
    return {isUp - 1, isUp};
  }
};

/// `MountainCar-v0`: a car is too weak to drive out of a valley, and has to rock back and forth.
struct MountainCar {
  static constexpr Rules kRules{.name = "mountain-car",
                                .mostActions = 200,
                                .goal = -110,
                                .poorReturn = -220,
                                .lowestReward = -1,
                                .episodesInSearch = 8};
  static constexpr auto kSensors = std::to_array<std::string_view>({"position", "velocity"});
  static constexpr auto kActuators = std::to_array<std::string_view>({"left", "coast", "right"});
  static constexpr double kLeftEnd = -1.2;
  static constexpr double kRightEnd = 0.6;
  static constexpr double kFlag = 0.5;
  static constexpr double kTopSpeed = 0.07;

  static std::array<double, 2> start(Random random) { return {0.2 * random.unit() - 0.6, 0}; }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 2> sense(const std::array<Real, 2>& state) {
    return {levelInBox(state[0], kLeftEnd, kRightEnd), levelInBox(state[1], -kTopSpeed, kTopSpeed)};
  }

  template <class Real>
  NEURULA_FORMULA static Transition<Real> act(std::array<Real, 2>& state,
                                              const std::array<Real, 3>& outputs) {
    auto& [position, velocity] = state;
    const Real push = 0.001 * chosenDirection(outputs) - 0.0025 * sineAndCosine(3 * position)[1];
    velocity = clamp(velocity + push, -kTopSpeed, kTopSpeed);
    position = clamp(position + velocity, kLeftEnd, kRightEnd);
    velocity = ifGreater(position, kLeftEnd, velocity, ifGreater(0, velocity, 0, velocity));
    return {-1, ifGreater(kFlag, position, 0, ifGreater(0, velocity, 0, 1))};
  }
};

/// `Pendulum-v1`: a weak motor has to swing a rod up and hold it there. The angle is 0 at the top.
struct Pendulum {
  static constexpr double kTopSpin = 8;
  static constexpr double kFullTorque = 2;
  static constexpr double kCostOfSpin = 0.1;
  static constexpr double kCostOfTorque = 0.001;
  static constexpr Rules kRules{.name = "pendulum",
                                .mostActions = 200,
                                .goal = -200,
                                .poorReturn = -1600,
                                .lowestReward = -(kPi * kPi + kCostOfSpin * kTopSpin * kTopSpin +
                                                  kCostOfTorque * kFullTorque * kFullTorque),
                                .episodesInSearch = 16};
  static constexpr auto kSensors = std::to_array<std::string_view>({"cos", "sin", "spin"});
  static constexpr auto kActuators = std::to_array<std::string_view>({"torque"});

  static std::array<double, 2> start(Random random) {
    const double angle = kPi * (2.0 * random.unit() - 1);
    return {angle, 2.0 * random.unit() - 1};
  }

  template <class Real>
  NEURULA_FORMULA static std::array<Real, 3> sense(const std::array<Real, 2>& state) {
    const auto [sine, cosine] = sineAndCosine(state[0]);
    return {levelInBox(cosine, -1, 1), levelInBox(sine, -1, 1), levelInBox(state[1], -kTopSpin, kTopSpin)};
  }

  template <class Real>
  NEURULA_FORMULA static Transition<Real> act(std::array<Real, 2>& state,
                                              const std::array<Real, 1>& outputs) {
    constexpr double kTime = 0.05;
    // The accelerations that gravity and a unit of torque give a uniform rod of 1 m and 1 kg, where g is 10.
    constexpr double kByGravity = 15;
    constexpr double kByTorque = 3;
    auto& [angle, spin] = state;
    const Real torque = roundedToFloat(2 * kFullTorque * outputs[0] - kFullTorque);
    const Real tilt = wrapped(angle);
    const Real cost = tilt * tilt + kCostOfSpin * spin * spin + kCostOfTorque * torque * torque;
    const Real acceleration = kByGravity * sineAndCosine(angle)[0] + kByTorque * torque;
    spin = clamp(spin + kTime * acceleration, -kTopSpin, kTopSpin);
    angle = angle + kTime * spin;
    return {0 - cost, 0};
  }
};

}  // namespace neurula::control
