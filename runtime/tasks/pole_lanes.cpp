#include "runtime/tasks/pole_lanes.hpp"

#include "runtime/adult/adult_lanes.hpp"
#include "runtime/simd/targets.hpp"
#include "runtime/tasks/pole_physics.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/tasks/pole_lanes.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/doubles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// Takes a step of physics in at least the first `count` lanes, and sets their sensors. `states` has a row
/// for each variable.
template <class Physics>
HWY_INLINE void stepPhysics(LaneTable<double>& states, const adult::AdultLanes& adults, uint32_t count) {
  for (uint32_t lane = 0; lane < count; lane += Doubles::kCount) {
    std::array<Doubles, Physics::kVariables> state;
    for (size_t variable = 0; variable < state.size(); ++variable)
      state[variable] = Doubles::load(states[variable] + lane);
    state = Physics::next(state, Doubles::load(adults.output(0) + lane));
    HWY_UNROLL(8)
    for (size_t variable = 0; variable < state.size(); ++variable) {
      state[variable].store(states[variable] + lane);
      poles::sensed<Physics>(variable, state[variable]).store(adults.input(variable) + lane);
    }
  }
}

HWY_FLATTEN void stepCartPoles(LaneTable<double>& states, const adult::AdultLanes& adults, uint32_t count) {
  stepPhysics<poles::CartPole>(states, adults, count);
}

HWY_FLATTEN void stepDoublePoles(LaneTable<double>& states, const adult::AdultLanes& adults, uint32_t count) {
  stepPhysics<poles::DoublePole>(states, adults, count);
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula::poles {
namespace {

/// The episodes under way fill the first lanes. When one ends, the next takes its lane, and when there is no
/// next, the last lane moves there. Every reward is 1, so the order in which they are added changes no bit.
template <class Physics>
class EpisodeLanes {
 public:
  EpisodeLanes(const LaneTrials& trials, uint64_t episodes)
      : trials_(trials),
        episodes_(episodes),
        kernel_(trials.circuit, trials.backend),
        adults_(kernel_),
        startTimes_(adults_.lanes()),
        stepPhysics_(std::is_same_v<Physics, CartPole>
                         ? NEURULA_SIMD_SELECT(trials.backend.level, stepCartPoles)
                         : NEURULA_SIMD_SELECT(trials.backend.level, stepDoublePoles)) {
    states_.reshape(Physics::kVariables, adults_.lanes());
    adults_.setMemory(kernel_.initialMemory);
  }

  uint64_t run() && {
    while (count_ < std::min<uint64_t>(episodes_, adults_.lanes())) startEpisode(count_++);
    while (count_ > 0 && !trials_.mustStop()) {
      stepAdults();
      stepPhysics_(states_, adults_, count_);
      ++now_;
      for (uint32_t lane = count_; lane-- > 0;) {
        const bool failed = hasFailed<Physics>([&](size_t variable) { return states_[variable][lane]; });
        if (failed || now_ - startTimes_[lane] == Physics::kPhysicsSteps) [[unlikely]]
          endEpisode(lane, failed);
      }
    }
    return physicsSteps_ * kTissueSteps;
  }

 private:
  /// The reward sensor reads 1 in the step after each scored one, and otherwise 0.
  void stepAdults() {
    const bool readsReward = trials_.circuit.readsReward();
    for (uint32_t step = 0; step < kTissueSteps; ++step) {
      for (uint32_t lane = 0; readsReward && lane < count_; ++lane)
        adults_.reward()[lane] = step == 0 && startTimes_[lane] != now_ ? 1 : 0;
      adults_.step(count_);
    }
    if (CaseErrors* errors = trials_.scorer.errors)
      for (uint32_t lane = 0; lane < count_; ++lane)
        errors->totals.record({}, {adults_.output(0) + lane, 1}, errors->cases, errors->firstOutputs.data());
  }

  void setState(uint32_t lane, size_t variable, double value) {
    states_[variable][lane] = value;
    adults_.input(variable)[lane] = static_cast<float>(sensed<Physics>(variable, value));
  }

  void startEpisode(uint32_t lane) {
    const auto state = startOf<Physics>(trials_.seed, started_++);
    for (size_t variable = 0; variable < state.size(); ++variable) setState(lane, variable, state[variable]);
    adults_.setMemory(lane, kernel_.initialMemory);
    startTimes_[lane] = now_;
  }

  void endEpisode(uint32_t lane, bool failed) {
    const uint64_t reached = now_ - startTimes_[lane];
    physicsSteps_ += reached;
    trials_.scorer.tally.totalReward += static_cast<double>(reached);
    trials_.scorer.tally.scoredSteps += reached;
    if (failed) trials_.scorer.fail(Physics::kPhysicsSteps - reached);
    if (started_ < episodes_) return startEpisode(lane);

    const uint32_t last = --count_;
    for (size_t variable = 0; variable < Physics::kVariables; ++variable)
      setState(lane, variable, states_[variable][last]);
    adults_.setMemory(lane, adults_.memory(last));
    startTimes_[lane] = startTimes_[last];
  }

  const LaneTrials& trials_;
  uint64_t episodes_;
  adult::CircuitKernel kernel_;
  adult::AdultLanes adults_;
  LaneTable<double> states_;          ///< By variable, and then by lane.
  std::vector<uint64_t> startTimes_;  ///< By lane: the value of `now_` when its episode started.
  void (*stepPhysics_)(LaneTable<double>&, const adult::AdultLanes&, uint32_t);
  uint32_t count_ = 0;  ///< The lanes in use.
  uint64_t now_ = 0;
  uint64_t started_ = 0;
  uint64_t physicsSteps_ = 0;  ///< In the episodes that have ended.
};

}  // namespace

template <class Physics>
uint64_t runInLanes(const LaneTrials& trials, uint64_t episodes) {
  return EpisodeLanes<Physics>(trials, episodes).run();
}

template uint64_t runInLanes<CartPole>(const LaneTrials&, uint64_t);
template uint64_t runInLanes<DoublePole>(const LaneTrials&, uint64_t);

}  // namespace neurula::poles
#endif
