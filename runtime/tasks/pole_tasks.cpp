#include "runtime/tasks/pole_tasks.hpp"

#include <fmt/format.h>

#include "runtime/tasks/pole_lanes.hpp"
#include "runtime/tasks/pole_physics.hpp"

namespace neurula {
namespace {

using poles::kTissueSteps;

/// Without episodes, a life is one episode, and the organism first grows while it senses the starting state.
template <class Physics>
class Balancing final : public Task {
 public:
  Balancing() = default;
  Balancing(uint64_t episodes, uint32_t adultAt) : episodes_(episodes), growthSteps_(adultAt) {}

  uint32_t sensors() const override { return Physics::kVariables; }
  uint32_t actuators() const override { return 1; }
  uint32_t situations() const override { return 0; }
  bool isEpisodic() const override { return true; }
  bool scoresSurvival() const override { return true; }
  std::optional<double> goal(uint64_t steps) const override {
    return std::min(Physics::kPhysicsSteps, (std::max(steps, growthSteps_) - growthSteps_) / kTissueSteps);
  }
  uint64_t length() const override {
    return growthSteps_ + std::max<uint64_t>(episodes_, 1) * Physics::kPhysicsSteps * kTissueSteps;
  }
  std::string toToml() const override {
    return fmt::format("name = \"{}\"\n{}", Physics::kName,
                       episodes_ == 0 ? "" : fmt::format("episodes = {}\n", episodes_));
  }

  uint64_t trials() const override { return episodes_; }
  uint64_t runInLanes(const LaneTrials& trials) const override {
    return poles::runInLanes<Physics>(trials, episodes_);
  }
  std::shared_ptr<const Task> withEpisodes(uint64_t episodes, uint32_t adultAt) const override {
    return std::make_shared<Balancing>(episodes, adultAt);
  }

  void run(Actor& actor, uint64_t seed) const override {
    if (episodes_ == 0) {
      const State state = poles::startOf<Physics>(seed, 0);
      if (actor.hold({sense(state)}, growthSteps_)) balance(actor, state);
      return;
    }
    if (!actor.hold({Inputs()}, growthSteps_)) return;
    for (uint64_t episode = 0; episode < episodes_ && actor.startTrial(); ++episode)
      balance(actor, poles::startOf<Physics>(seed, episode));
  }

 private:
  using State = std::array<double, Physics::kVariables>;
  using Inputs = std::array<float, Physics::kVariables>;

  static Inputs sense(const State& state) {
    Inputs inputs;
    for (size_t variable = 0; variable < inputs.size(); ++variable)
      inputs[variable] = static_cast<float>(poles::sensed<Physics>(variable, state[variable]));
    return inputs;
  }

  static void balance(Actor& actor, State state) {
    for (uint64_t left = Physics::kPhysicsSteps; left > 0; --left) {
      const Inputs inputs = sense(state);
      if (!actor.hold({inputs}, kTissueSteps - 1)) return;
      const bool goesOn = actor.hold({.inputs = inputs, .rewardsSurvival = true}, 1);
      state = Physics::next(state, double{actor.outputs()[0]});
      if (poles::hasFailed<Physics>([&](size_t variable) { return state[variable]; }))
        return actor.fail(left - 1);
      if (!goesOn) return;
    }
  }

  uint64_t episodes_ = 0;
  uint64_t growthSteps_ = 60;
};

}  // namespace

std::shared_ptr<const Task> makeCartPoleTask() { return std::make_shared<Balancing<poles::CartPole>>(); }
std::shared_ptr<const Task> makeDoublePoleTask() { return std::make_shared<Balancing<poles::DoublePole>>(); }

}  // namespace neurula
