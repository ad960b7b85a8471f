#include "report/page/episode_watch.hpp"

#include <fmt/ranges.h>

#include "runtime/tasks/control_tasks.hpp"

namespace neurula::page {

EpisodeWatch::EpisodeWatch(const LatticeWorld& world, uint64_t seed)
    : seed_(seed), episodes_(world.episodesInLife()) {
  const std::string toml = world.task ? world.task->toToml() : "";
  for (const control::Dynamics& dynamics : control::builtInDynamics())
    if (toml.starts_with(fmt::format("name = \"{}\"\n", dynamics.rules.name))) dynamics_ = &dynamics;
  if (dynamics_ != nullptr) episode_.emplace(*dynamics_, seed, 0);
}

void EpisodeWatch::observe(const Step& step) {
  if (step.number != steps_++) dynamics_ = nullptr;
  if (dynamics_ == nullptr) return;
  if (episode_->isOver()) {
    if (number_ + 1 == episodes_) return;
    episode_.emplace(*dynamics_, seed_, ++number_);
    action_.clear();
  }
  if (!step.stimulus.rewardsSurvival) return;  // The last step of each action has it.
  action_.assign(step.organism.outputs().begin(), step.organism.outputs().end());
  episode_->act(action_);
  if (episode_->isOver() && number_ < kMostEndings) endings_ += (number_ == 0 ? "" : ",") + toJson();
}

std::string EpisodeWatch::toJson() const {
  if (dynamics_ == nullptr) return "null";
  const control::EpisodeResult& result = episode_->result();
  return fmt::format(
      R"({{"number":{},"actions":{},"totalReward":{:.6g},"terminated":{},"state":[{:.6g}],"outputs":[{:.4g}]}})",
      number_, result.actions, result.totalReward, result.terminated, fmt::join(episode_->state(), ","),
      fmt::join(action_, ","));
}

}  // namespace neurula::page
