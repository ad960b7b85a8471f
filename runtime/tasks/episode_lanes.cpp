#include "runtime/tasks/episode_lanes.hpp"

#include <algorithm>
#include <vector>

#include "runtime/adult/adult_lanes.hpp"

namespace neurula::control {
namespace {

/// The episodes under way fill the first lanes. When one ends, the next takes its lane, and when there is no
/// next, the last lane moves there.
class EpisodeLanes {
 public:
  EpisodeLanes(const Dynamics& dynamics, const LaneTrials& trials, uint64_t episodes)
      : dynamics_(dynamics),
        trials_(trials),
        episodes_(episodes),
        kernel_(trials.circuit, trials.backend),
        adults_(kernel_, episodes),
        occupants_(adults_.lanes()) {
    table_.reshape(dynamics.variables + 2, adults_.lanes());
    for (size_t i = 0; i < dynamics.variables; ++i) rows_.state[i] = table_[i];
    for (size_t i = 0; i < dynamics.sensors.size(); ++i) rows_.inputs[i] = adults_.input(i);
    for (size_t i = 0; i < dynamics.actuators.size(); ++i) rows_.outputs[i] = adults_.output(i);
    rows_.feltReward = adults_.reward();
    rows_.totalReward = table_[dynamics.variables];
    rows_.terminated = table_[dynamics.variables + 1];
    adults_.setMemory(kernel_.initialMemory);
  }

  void run(const std::function<void(const EpisodeResult&)>& onEnd) && {
    const Dynamics::LaneStep act = dynamics_.laneStepFor(trials_.backend.level);
    while (count_ < std::min<uint64_t>(episodes_, adults_.lanes())) startEpisode(count_++);
    while (count_ > 0 && !trials_.mustStop()) {
      if (trials_.noise.isOn()) addNoise();
      stepAdults();
      recordOutputs();
      act(rows_, count_);
      ++now_;
      for (uint32_t lane = count_; lane-- > 0;) {
        const uint64_t actions = now_ - occupants_[lane].startTime;
        const bool terminated = rows_.terminated[lane] != 0;
        if (terminated || actions == dynamics_.rules.mostActions) [[unlikely]] {
          onEnd({actions, rows_.totalReward[lane], terminated});
          refill(lane);
        }
      }
    }
  }

 private:
  struct Occupant {
    uint64_t episode;
    uint64_t startTime;  ///< The value of `now_` when it started.
  };

  void addNoise() {
    for (uint32_t lane = 0; lane < count_; ++lane) {
      const SensorNoise::Draw draw{occupants_[lane].episode + 1, now_ - occupants_[lane].startTime};
      for (uint32_t sensor = 0; sensor < dynamics_.sensors.size(); ++sensor)
        rows_.inputs[sensor][lane] = trials_.noise.added(rows_.inputs[sensor][lane], sensor, draw);
    }
  }

  void stepAdults() {
    adults_.step(count_);
    if (trials_.circuit.readsReward()) std::fill_n(rows_.feltReward, count_, 0.0F);
    for (uint32_t step = 1; step < kStepsForAction; ++step) adults_.step(count_);
  }

  /// With no targets, all that the errors hold is whether the outputs ever vary.
  void recordOutputs() const {
    CaseErrors* errors = trials_.scorer.errors;
    for (uint32_t lane = 0; errors != nullptr && !errors->totals.outputVaried && lane < count_; ++lane) {
      std::array<float, kMostValues> outputs{};
      for (size_t i = 0; i < dynamics_.actuators.size(); ++i) outputs[i] = rows_.outputs[i][lane];
      errors->totals.record({}, {outputs.data(), dynamics_.actuators.size()}, errors->cases,
                            errors->firstOutputs.data());
    }
  }

  void startEpisode(uint32_t lane) {
    const Episode episode(dynamics_, trials_.seed, started_);
    for (size_t i = 0; i < dynamics_.variables; ++i) rows_.state[i][lane] = episode.state()[i];
    for (size_t i = 0; i < dynamics_.sensors.size(); ++i) rows_.inputs[i][lane] = episode.inputs()[i];
    rows_.feltReward[lane] = 0;
    rows_.totalReward[lane] = 0;
    adults_.setMemory(lane, kernel_.initialMemory);
    occupants_[lane] = {started_++, now_};
  }

  void refill(uint32_t lane) {
    if (started_ < episodes_) return startEpisode(lane);
    const uint32_t last = --count_;
    if (lane == last) return;
    const auto move = [&](auto* row) { row[lane] = row[last]; };
    std::for_each_n(rows_.state.begin(), dynamics_.variables, move);
    std::for_each_n(rows_.inputs.begin(), dynamics_.sensors.size(), move);
    move(rows_.feltReward);
    move(rows_.totalReward);
    move(occupants_.data());
    adults_.setMemory(lane, adults_.memory(last));
  }

  const Dynamics& dynamics_;
  const LaneTrials& trials_;
  uint64_t episodes_;
  adult::CircuitKernel kernel_;
  adult::AdultLanes adults_;
  LaneTable<double> table_;  ///< Holds those of `rows_` that are not the adults'.
  LaneRows rows_;
  std::vector<Occupant> occupants_;  ///< By lane.
  uint32_t count_ = 0;               ///< The lanes in use.
  uint64_t now_ = 0;
  uint64_t started_ = 0;
};

}  // namespace

void runEpisodesInLanes(const Dynamics& dynamics, const LaneTrials& trials, uint64_t episodes,
                        const std::function<void(const EpisodeResult&)>& onEnd) {
  EpisodeLanes(dynamics, trials, episodes).run(onEnd);
}

}  // namespace neurula::control
