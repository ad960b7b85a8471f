#include "python/core/environment_task.hpp"

#include <algorithm>

#include "python/core/packed_adult.hpp"
#include "runtime/tasks/lane_trials.hpp"
#include "support/random.hpp"

namespace neurula::python {
namespace {

/// Without trials, a life is one episode, and the organism first grows while it senses the first observation.
class EnvironmentTask final : public Task {
 public:
  EnvironmentTask(std::shared_ptr<const Environment> environment, uint64_t trials, uint32_t growthSteps)
      : environment_(std::move(environment)),
        player_(*environment_->player),
        trials_(trials),
        growthSteps_(growthSteps) {}

  uint32_t sensors() const override { return player_.sensors(); }
  uint32_t actuators() const override { return player_.actuators(); }
  /// The last action must leave a step, since a life that is over gives no outputs.
  uint64_t length() const override {
    return growthSteps_ + std::max<uint64_t>(trials_, 1) * player_.mostSteps() + 1;
  }
  bool isEpisodic() const override { return true; }
  std::optional<double> goal(uint64_t /*steps*/) const override { return environment_->goal; }
  uint32_t situations() const override { return 0; }
  std::string toToml() const override {
    return fmt::format("# A task in Python: {}\n{}", printable(environment_->name),
                       trials_ == 0 ? "" : fmt::format("episodes = {}\n", trials_));
  }

  uint64_t episodesInSearch() const override { return environment_->episodesInSearch; }
  uint64_t trials() const override { return trials_; }
  std::shared_ptr<const Task> withEpisodes(uint64_t episodes, uint32_t adultAt) const override {
    return std::make_shared<EnvironmentTask>(environment_, episodes, adultAt);
  }

  void run(Actor& actor, uint64_t seed) const override {
    if (trials_ == 0) return conclude(actor, std::array{play(actor, seedOfEpisode(seed, 0), growthSteps_)});
    if (!actor.hold({std::vector<float>(sensors())}, growthSteps_)) return;
    std::vector<Episode> episodes;
    while (episodes.size() < trials_ && actor.startTrial())
      episodes.push_back(play(actor, seedOfEpisode(seed, episodes.size()), 0));
    if (!episodes.empty()) conclude(actor, episodes);
  }

  /// The episodes are shared among processes, and not among lanes, since the environment takes nearly all of
  /// their time.
  uint64_t runInLanes(const LaneTrials& trials) const override {
    if (trials.noise.isOn()) return 0;
    const std::vector<Episode> episodes = playOnCircuit(trials);
    uint64_t actions = 0;
    for (const Episode& episode : episodes) {
      actions += episode.actions;
      if (CaseErrors* errors = trials.scorer.errors)
        for (const std::vector<float>& outputs : episode.distinctOutputs)
          errors->totals.record({}, outputs, errors->cases, errors->firstOutputs.data());
    }
    conclude(*trials.actor, episodes);
    return actions * player_.hold();
  }

 private:
  /// Lives an episode step by step in the tissue, for as long as the life lasts.
  Episode play(Actor& actor, uint32_t seed, uint64_t warmup) const {
    const Policy policy = [&](std::span<const float> inputs, float reward, uint64_t steps) {
      actor.reward(reward);
      const bool goesOn =
          actor.hold({inputs}, steps - 1) && actor.hold({.inputs = inputs, .rewardsSurvival = true}, 1);
      return goesOn ? actor.outputs() : std::span<const float>();
    };
    const py::gil_scoped_acquire gil;
    const auto reservation = player_.reserve();
    return player_.play(policy, seed, warmup);
  }

  std::vector<Episode> playOnCircuit(const LaneTrials& trials) const {
    std::vector<uint32_t> seeds;
    while (seeds.size() < trials_) seeds.push_back(seedOfEpisode(trials.seed, seeds.size()));

    const py::gil_scoped_acquire gil;
    if (const py::object& pool = environment_->pool; py::bool_(pool.attr("is_running")())) {
      const py::cpp_function mustStop([stop = trials.stop] { return stop != nullptr && *stop; });
      return pool.attr("play")(py::bytes(packAdult(trials.circuit, trials.backend)), seeds, mustStop)
          .cast<std::vector<Episode>>();
    }
    const auto reservation = player_.reserve();
    return player_.play(trials.circuit, trials.backend, seeds, trials.stop);
  }

  void conclude(Actor& actor, std::span<const Episode> episodes) const {
    double total = 0;
    for (const Episode& episode : episodes) total += episode.totalReward;
    const double mean = total / static_cast<double>(std::max<uint64_t>(trials_, 1));
    const std::optional<double> goal = environment_->goal;
    const double worst = environment_->worst;
    actor.conclude(goal ? std::min((mean - worst) / (*goal - worst), 1.0) : mean, mean);
  }

  std::shared_ptr<const Environment> environment_;
  const EpisodePlayer& player_;
  uint64_t trials_;
  uint32_t growthSteps_;
};

}  // namespace

std::shared_ptr<const Task> makeEnvironmentTask(Environment environment) {
  const std::shared_ptr<const Environment> shared(new Environment(std::move(environment)),
                                                  [](const Environment* unused) {
                                                    const py::gil_scoped_acquire gil;
                                                    delete unused;
                                                  });
  return std::make_shared<EnvironmentTask>(shared, 0, shared->warmup);
}

uint32_t seedOfEpisode(uint64_t seed, uint64_t episode) {
  if (episode == 0) return static_cast<uint32_t>(seed);
  return Random(seed, Random::Purpose::Task, static_cast<uint32_t>(episode)).word();
}

}  // namespace neurula::python
