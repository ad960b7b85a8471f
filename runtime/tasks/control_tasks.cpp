// Compiles each control task's formulas for one episode, and for the lanes of each SIMD level.
#include "runtime/tasks/control_tasks.hpp"

#include <tuple>

#include "runtime/simd/targets.hpp"
#include "runtime/tasks/gymnasium_dynamics.hpp"
#include "runtime/tasks/learning_dynamics.hpp"
#include "runtime/tasks/pole_dynamics.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/tasks/control_tasks.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/doubles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

template <class System>
HWY_FLATTEN void actInLanes(const control::LaneRows& rows, uint32_t count) {
  using Start = decltype(System::start(std::declval<Random>()));
  for (uint32_t lane = 0; lane < count; lane += Doubles::kCount) {
    std::array<Doubles, std::tuple_size_v<Start>> state;
    std::array<Doubles, System::kActuators.size()> outputs;
    HWY_UNROLL(8)
    for (size_t i = 0; i < state.size(); ++i) state[i] = Doubles::load(rows.state[i] + lane);
    HWY_UNROLL(8)
    for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = Doubles::load(rows.outputs[i] + lane);

    const control::Transition<Doubles> transition = System::act(state, outputs);
    const auto levels = System::sense(state);

    HWY_UNROLL(8)
    for (size_t i = 0; i < state.size(); ++i) state[i].store(rows.state[i] + lane);
    HWY_UNROLL(8)
    for (size_t i = 0; i < levels.size(); ++i) levels[i].store(rows.inputs[i] + lane);
    transition.felt().store(rows.feltReward + lane);
    transition.terminates.store(rows.terminated + lane);
    (Doubles::load(rows.totalReward + lane) + transition.reward).store(rows.totalReward + lane);
  }
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula::control {
namespace {

/// The functions of a `Dynamics`.
template <class System>
struct Compiled {
  using State = decltype(System::start(std::declval<Random>()));

  NEURULA_FORMULA static void store(const State& state, double* variables, float* inputs) {
    for (const double level : System::sense(state)) *inputs++ = static_cast<float>(level);
    for (const double value : state) *variables++ = value;
  }

  static void start(Random random, double* variables, float* inputs) {
    store(System::start(random), variables, inputs);
  }

  static Transition<double> act(const float* outputs, double* variables, float* inputs) {
    State state;
    std::array<double, System::kActuators.size()> levels;
    std::copy_n(variables, state.size(), state.begin());
    std::copy_n(outputs, levels.size(), levels.begin());
    const Transition<double> transition = System::act(state, levels);
    store(state, variables, inputs);
    return transition;
  }

  static Dynamics::LaneStep laneStepFor(ir::SimdLevel level) {
    return NEURULA_SIMD_SELECT(level, actInLanes<System>);
  }
};

template <class System>
constexpr Dynamics dynamicsOf() {
  using Functions = Compiled<System>;
  constexpr size_t kVariables = std::tuple_size_v<typename Functions::State>;
  static_assert(std::max({kVariables, System::kSensors.size(), System::kActuators.size()}) <= kMostValues);
  return {System::kRules,   System::kSensors, System::kActuators,    kVariables,
          Functions::start, Functions::act,   Functions::laneStepFor};
}

constexpr std::array kDynamics{
    dynamicsOf<CartPole>(),        dynamicsOf<DoublePole>(), dynamicsOf<StandardDoublePole>(),
    dynamicsOf<BlindDoublePole>(), dynamicsOf<Acrobot>(),    dynamicsOf<MountainCar>(),
    dynamicsOf<Pendulum>(),        dynamicsOf<Bandit>(),     dynamicsOf<TMaze>(),
};

}  // namespace

std::span<const Dynamics> builtInDynamics() { return kDynamics; }

}  // namespace neurula::control
#endif
