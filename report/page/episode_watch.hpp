#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/lattice_life/life.hpp"
#include "runtime/tasks/episode.hpp"

namespace neurula::page {

/// Follows the true state of a built-in control task, which its sensors give only in part. It does so by
/// living each episode again beside the task, with the same actions.
class EpisodeWatch final : public Observer {
 public:
  EpisodeWatch(const LatticeWorld& world, uint64_t seed);

  void observe(const Step& step) override;

  /// The task's name. It is empty for any other task, and for a life that was taken up in the middle.
  std::string_view task() const { return dynamics_ == nullptr ? "" : dynamics_->rules.name; }
  /// The episode as it is now, in JSON, or `null` where there is no task.
  std::string toJson() const;
  /// A JSON array of the first episodes that have ended, each as it was then.
  std::string endingsToJson() const { return '[' + endings_ + ']'; }

 private:
  static constexpr uint64_t kMostEndings = 1000;

  const control::Dynamics* dynamics_ = nullptr;
  uint64_t seed_, episodes_;
  uint64_t number_ = 0;
  uint64_t steps_ = 0;
  std::optional<control::Episode> episode_;
  std::vector<float> action_;
  std::string endings_;
};

}  // namespace neurula::page
