#include "runtime/tasks/episodic_task.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/tasks/episode_cache.hpp"
#include "runtime/tasks/episode_lanes.hpp"

namespace neurula::control {
namespace {

/// The mean return of a life's episodes. It adds whole millionths, so the order in which episodes end
/// changes no bit. Actions that the life did not last for earn the lowest reward, so that nothing is gained
/// by ending it early.
class MeanReturn {
 public:
  MeanReturn(const Rules& rules, uint64_t episodes)
      : rules_(rules), episodes_(episodes), actionsMissed_(episodes * rules.mostActions) {}

  void add(const EpisodeResult& result) {
    millionths_ += std::llround(result.totalReward * kMillion);
    actionsMissed_ -= result.terminated ? rules_.mostActions : result.actions;
  }

  double value() const {
    const double missed = rules_.lowestReward * static_cast<double>(actionsMissed_);
    return (static_cast<double>(millionths_) / kMillion + missed) / static_cast<double>(episodes_);
  }

 private:
  static constexpr double kMillion = 1e6;

  const Rules& rules_;
  uint64_t episodes_;
  uint64_t actionsMissed_;
  int64_t millionths_ = 0;
};

/// Without trials, a life is one episode, and the organism first grows while it senses the starting state.
class EpisodicTask final : public Task {
 public:
  EpisodicTask(const Dynamics& dynamics, uint64_t trials, uint32_t growthSteps)
      : dynamics_(dynamics), rules_(dynamics.rules), trials_(trials), growthSteps_(growthSteps) {}

  uint32_t sensors() const override { return dynamics_.sensors.size(); }
  uint32_t actuators() const override { return dynamics_.actuators.size(); }
  std::vector<std::string> sensorNames() const override { return namesOf(dynamics_.sensors); }
  std::vector<std::string> actuatorNames() const override { return namesOf(dynamics_.actuators); }
  bool needsRewardSensor() const override { return rules_.needsRewardSensor; }
  uint32_t situations() const override { return 0; }
  bool isEpisodic() const override { return true; }
  bool scoresSurvival() const override { return rules_.scoresSurvival; }
  std::optional<double> goal(uint64_t steps) const override {
    if (!rules_.scoresSurvival) return rules_.goal;
    return std::min(rules_.mostActions, (std::max(steps, growthSteps_) - growthSteps_) / kStepsForAction);
  }
  uint64_t length() const override {
    return growthSteps_ + std::max<uint64_t>(trials_, 1) * rules_.mostActions * kStepsForAction;
  }
  std::string toToml() const override {
    return fmt::format("name = \"{}\"\n{}", rules_.name,
                       trials_ == 0 ? "" : fmt::format("episodes = {}\n", trials_));
  }

  uint64_t episodesInSearch() const override { return rules_.episodesInSearch; }
  uint64_t trials() const override { return trials_; }
  std::shared_ptr<const Task> withEpisodes(uint64_t episodes, uint32_t adultAt) const override {
    return std::make_shared<EpisodicTask>(dynamics_, episodes, adultAt);
  }

  void run(Actor& actor, uint64_t seed) const override {
    MeanReturn mean(rules_, std::max<uint64_t>(trials_, 1));
    if (trials_ == 0) {
      const Episode episode(dynamics_, seed, 0);
      if (actor.hold({episode.inputs()}, growthSteps_)) mean.add(play(actor, episode));
    } else if (actor.hold({std::span(kSilence).first(sensors())}, growthSteps_)) {
      if (!actor.startTrial()) return;  // `runInLanes` has done the rest.
      for (uint64_t trial = 0; trial < trials_ && (trial == 0 || actor.startTrial()); ++trial)
        mean.add(play(actor, Episode(dynamics_, seed, trial)));
    }
    conclude(actor, mean);
  }

  uint64_t runInLanes(const LaneTrials& trials) const override {
    MeanReturn mean(rules_, trials_);
    uint64_t actions = 0;
    runEpisodesInLanes(dynamics_, trials, trials_, [&](const EpisodeResult& result) {
      mean.add(result);
      actions += result.actions;
      if (rules_.scoresSurvival) scoreSurvival(trials.scorer, result, 0);
    });
    conclude(*trials.actor, mean);
    return actions * kStepsForAction;
  }

 private:
  static constexpr std::array<float, kMostValues> kSilence{};

  static std::vector<std::string> namesOf(std::span<const std::string_view> names) {
    if (names.front().empty()) return {};
    return {names.begin(), names.end()};
  }

  /// Lives an episode step by step, for as long as the life lasts.
  EpisodeResult play(Actor& actor, Episode episode) const {
    for (bool goesOn = true; goesOn && !episode.isOver();) {
      if (mayHandOver() && handOver(actor, episode)) break;
      actor.reward(episode.feltReward());
      if (!actor.hold({episode.inputs()}, kStepsForAction - 1)) break;
      goesOn = actor.hold({.inputs = episode.inputs(), .rewardsSurvival = true}, 1);
      episode.act(actor.outputs());
    }
    const EpisodeResult& result = episode.result();
    if (rules_.scoresSurvival && result.terminated) actor.fail(rules_.mostActions - result.actions);
    return result;
  }

  bool mayHandOver() const { return rules_.isWorthCaching && rules_.scoresSurvival && trials_ == 0; }

  bool handOver(Actor& actor, const Episode& episode) const {
    return actor.finishOnCircuit([&](const LaneTrials& circuit, EpisodeCache& cache) {
      const EpisodeResult result = cache.finish(episode, circuit);
      scoreSurvival(circuit.scorer, result, episode.result().actions);
      return (result.actions - episode.result().actions) * kStepsForAction;
    });
  }

  /// Scores what a circuit has lived, as the steps of `play` would have.
  void scoreSurvival(Scorer& scorer, const EpisodeResult& result, uint64_t alreadyScored) const {
    scorer.tally.totalReward += static_cast<double>(result.actions - alreadyScored);
    scorer.tally.scoredSteps += result.actions - alreadyScored;
    if (result.terminated) scorer.fail(rules_.mostActions - result.actions);
  }

  void conclude(Actor& actor, const MeanReturn& mean) const {
    if (rules_.scoresSurvival) return;  // The scored steps say it all.
    const double fitness = (mean.value() - rules_.poorReturn) / (rules_.goal - rules_.poorReturn);
    actor.conclude(std::min(fitness, 1.0), mean.value());
  }

  const Dynamics& dynamics_;
  const Rules& rules_;
  uint64_t trials_;
  uint64_t growthSteps_;
};

}  // namespace

std::shared_ptr<const Task> makeEpisodicTask(const Dynamics& dynamics) {
  constexpr uint32_t kGrowthSteps = 60;
  return std::make_shared<EpisodicTask>(dynamics, 0, kGrowthSteps);
}

}  // namespace neurula::control
