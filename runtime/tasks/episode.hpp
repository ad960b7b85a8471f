#pragma once

#include "runtime/tasks/dynamics.hpp"

namespace neurula::control {

/// What an episode has come to so far.
struct EpisodeResult {
  uint64_t actions = 0;
  double totalReward = 0;
  bool terminated = false;
};

/// One episode of a control task, an action at a time.
class Episode {
 public:
  /// Starts the episode with this number in the life with this seed.
  Episode(const Dynamics& dynamics, uint64_t seed, uint64_t number) : dynamics_(dynamics) {
    dynamics.start(Random(seed, Random::Purpose::Task, static_cast<uint32_t>(number)), state_.data(),
                   inputs_.data());
  }

  std::span<const double> state() const { return {state_.data(), dynamics_.variables}; }
  std::span<const float> inputs() const { return {inputs_.data(), dynamics_.sensors.size()}; }
  /// What the reward sensor reads in the first step of the next action. It reads 0 in the others.
  float feltReward() const { return feltReward_; }
  const EpisodeResult& result() const { return result_; }
  bool isOver() const { return result_.terminated || result_.actions == dynamics_.rules.mostActions; }

  void act(std::span<const float> outputs) {
    const Transition<double> transition = dynamics_.act(outputs.data(), state_.data(), inputs_.data());
    feltReward_ = static_cast<float>(transition.felt());
    result_ = {result_.actions + 1, result_.totalReward + transition.reward, transition.terminates != 0};
  }

 private:
  const Dynamics& dynamics_;
  std::array<double, kMostValues> state_{};
  std::array<float, kMostValues> inputs_{};
  float feltReward_ = 0;
  EpisodeResult result_;
};

}  // namespace neurula::control
