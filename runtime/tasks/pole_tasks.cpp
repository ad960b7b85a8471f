#include "runtime/tasks/pole_tasks.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "support/random.hpp"

namespace neurula {
namespace {

constexpr double kGravity = 9.8;
constexpr double kCartMass = 1;
constexpr double kFullForce = 10;
constexpr double kHalfTrack = 2.4;
constexpr double kDegree = std::numbers::pi / 180;
constexpr double kFullSpeed = 2;

constexpr uint32_t kWarmup = 60;
/// Time for a signal to pass a relay and an output neuron, and to reach the actuator.
constexpr uint32_t kTissueSteps = 3;

struct Pole {
  double mass;
  double halfLength;
  double friction;
};

/// By Taylor's series, which is exact to rounding for a pole that is still up. The library's sine would not
/// give the same bits on every machine.
std::pair<double, double> sineAndCosine(double angle) {
  double sine = 1;
  double cosine = 1;
  for (int n = 16; n > 0; n -= 2) {
    sine = 1 - sine * (angle * angle * (1.0 / (n * (n + 1))));
    cosine = 1 - cosine * (angle * angle * (1.0 / (n * (n - 1))));
  }
  return {angle * sine, cosine};
}

/// The cart's position and velocity, and then each pole's angle and angular velocity.
template <size_t count>
using State = std::array<double, 2 + 2 * count>;

/// The equations of motion of a cart on a smooth track, with any number of uniform poles hinged on it.
template <size_t count>
State<count> rates(const State<count>& state, const std::array<Pole, count>& poles, double force) {
  std::array<double, count> cosines{};
  std::array<double, count> falls{};
  double mass = kCartMass;
  for (size_t i = 0; i < count; ++i) {
    const auto [sine, cosine] = sineAndCosine(state[2 + 2 * i]);
    const auto [poleMass, halfLength, friction] = poles[i];
    const double spin = state[3 + 2 * i];
    cosines[i] = cosine;
    falls[i] = kGravity * sine - friction * spin / (poleMass * halfLength);
    force += poleMass * (halfLength * spin * spin * sine - 0.75 * cosine * falls[i]);
    mass += poleMass * (1 - 0.75 * cosine * cosine);
  }
  State<count> result{state[1], force / mass};
  for (size_t i = 0; i < count; ++i) {
    result[2 + 2 * i] = state[3 + 2 * i];
    result[3 + 2 * i] = 0.75 * (falls[i] - result[1] * cosines[i]) / poles[i].halfLength;
  }
  return result;
}

template <size_t size>
std::array<double, size> advanced(std::array<double, size> state, const std::array<double, size>& rate,
                                  double time) {
  for (size_t i = 0; i < size; ++i) state[i] += time * rate[i];
  return state;
}

/// One pole, pushed with full force one way or the other, by Euler's method.
struct CartPole {
  static constexpr std::string_view kName = "cart-pole";
  static constexpr std::array kPoles{Pole{0.1, 0.5, 0}};
  static constexpr double kFallen = 12 * kDegree;
  static constexpr uint64_t kPhysicsSteps = 500;

  static State<1> start(Random random) {
    State<1> state;
    for (double& value : state) value = 0.1 * random.unit() - 0.05;
    return state;
  }

  static State<1> next(const State<1>& state, float output) {
    return advanced(state, rates(state, kPoles, output > 0.5F ? kFullForce : -kFullForce), 0.02);
  }
};

/// Two poles and a graded force, by two steps of the classical Runge-Kutta method.
struct DoublePole {
  static constexpr std::string_view kName = "double-pole";
  static constexpr std::array kPoles{Pole{0.1, 0.5, 2e-6}, Pole{0.01, 0.05, 2e-6}};
  static constexpr double kFallen = 36 * kDegree;
  static constexpr uint64_t kPhysicsSteps = 100'000;

  static State<2> start(Random /*random*/) { return {0, 0, kDegree, 0, 0, 0}; }

  static State<2> next(State<2> state, float output) {
    constexpr double kTime = 0.01;
    const double force = (2.0 * output - 1) * kFullForce;
    for (int half = 0; half < 2; ++half) {
      const State<2> k1 = rates(state, kPoles, force);
      const State<2> k2 = rates(advanced(state, k1, kTime / 2), kPoles, force);
      const State<2> k3 = rates(advanced(state, k2, kTime / 2), kPoles, force);
      const State<2> k4 = rates(advanced(state, k3, kTime), kPoles, force);
      state = advanced(state, advanced(advanced(advanced(k1, k2, 2), k3, 2), k4, 1), kTime / 6);
    }
    return state;
  }
};

template <class Physics>
class Balancing final : public Task {
 public:
  uint32_t sensors() const override { return kVariables; }
  uint32_t actuators() const override { return 1; }
  uint32_t situations() const override { return 0; }
  bool isEpisodic() const override { return true; }
  bool scoresSurvival() const override { return true; }
  std::optional<double> goal(uint64_t steps) const override {
    return std::min(Physics::kPhysicsSteps, (std::max<uint64_t>(steps, kWarmup) - kWarmup) / kTissueSteps);
  }
  uint64_t length() const override { return kWarmup + Physics::kPhysicsSteps * kTissueSteps; }
  std::string toToml() const override { return fmt::format("name = \"{}\"\n", Physics::kName); }

  void run(Actor& actor, uint64_t seed) const override {
    auto state = Physics::start(Random(seed, Random::Purpose::Task));
    std::array<float, kVariables> inputs = sense(state);
    if (!actor.hold({inputs}, kWarmup)) return;
    for (uint64_t left = Physics::kPhysicsSteps; left > 0; --left) {
      if (!actor.hold({inputs}, kTissueSteps - 1)) return;
      const bool goesOn = actor.hold({.inputs = inputs, .rewardsSurvival = true}, 1);
      state = Physics::next(state, actor.outputs()[0]);
      if (hasFailed(state)) return actor.fail(left - 1);
      if (!goesOn) return;
      inputs = sense(state);
    }
  }

 private:
  static constexpr size_t kVariables = 2 + 2 * Physics::kPoles.size();
  using Variables = std::array<double, kVariables>;

  static double limitOf(size_t variable) {
    if (variable % 2 == 1) return kFullSpeed;
    return variable == 0 ? kHalfTrack : Physics::kFallen;
  }

  static std::array<float, kVariables> sense(const Variables& state) {
    std::array<float, kVariables> inputs;
    for (size_t i = 0; i < kVariables; ++i)
      inputs[i] = static_cast<float>(0.5 + 0.5 * std::clamp(state[i] / limitOf(i), -1.0, 1.0));
    return inputs;
  }

  static bool hasFailed(const Variables& state) {
    for (size_t i = 0; i < kVariables; i += 2)
      if (!(std::fabs(state[i]) <= limitOf(i))) return true;
    return false;
  }
};

}  // namespace

std::shared_ptr<const Task> makeCartPoleTask() { return std::make_shared<Balancing<CartPole>>(); }
std::shared_ptr<const Task> makeDoublePoleTask() { return std::make_shared<Balancing<DoublePole>>(); }

}  // namespace neurula
