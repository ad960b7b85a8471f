#pragma once

#include "python/core/episode_player.hpp"
#include "runtime/tasks/task.hpp"

namespace neurula::python {

/// A Python environment, and how its episodes are judged.
struct Environment {
  std::shared_ptr<const EpisodePlayer> player;
  py::object pool;   ///< The `EpisodePool` of `neurula/_processes.py` that has copies of the player.
  std::string name;  ///< Tells it from others, in a run's world.
  double worst = 0;  ///< The return whose fitness is 0.
  std::optional<double> goal;
  uint32_t warmup = 0;  ///< The steps of growth on the first observation, in a life without trials.
  uint64_t episodesInSearch = 0;
};

/// The task in which a life is one episode. Any thread may use it or destroy it without the GIL.
std::shared_ptr<const Task> makeEnvironmentTask(Environment environment);

/// What `reset` gets for an episode of the life with this seed. The first has the life's low 32 bits.
uint32_t seedOfEpisode(uint64_t seed, uint64_t episode);

}  // namespace neurula::python
