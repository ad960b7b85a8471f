#include "python/core/episode_player.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/adult/single_adult.hpp"

namespace neurula::python {
namespace {

/// What a method of the environment has returned, which must be `count` values with these `names`.
py::tuple unpacked(const py::object& result, std::string_view method, size_t count, std::string_view names) {
  if (py::len_hint(result) != count)
    throw Error(fmt::format("the environment's `{}` must return `{}`, as Gymnasium's does", method, names));
  return result;
}

void noteOutputs(Episode& episode, std::span<const float> outputs) {
  std::vector<std::vector<float>>& distinct = episode.distinctOutputs;
  if (distinct.empty() || (distinct.size() == 1 && !std::ranges::equal(outputs, distinct.front())))
    distinct.emplace_back(outputs.begin(), outputs.end());
}

/// What the reward sensor reads.
float rewardLevel(double reward) { return reward > 0 ? static_cast<float>(std::min(reward, 1.0)) : 0; }

}  // namespace

EpisodePlayer::EpisodePlayer(py::object environment, std::shared_ptr<Space> observations,
                             std::shared_ptr<Space> actions, uint64_t hold, uint64_t mostActions)
    : environment_(std::move(environment)),
      observations_(std::move(observations)),
      actions_(std::move(actions)),
      hold_(hold),
      mostActions_(mostActions) {}

std::unique_lock<std::mutex> EpisodePlayer::reserve() const {
  const py::gil_scoped_release release;
  return std::unique_lock(mutex_);
}

Episode EpisodePlayer::play(const Policy& policy, uint32_t seed, uint64_t warmup) const {
  const py::object step = environment_.attr("step");
  const py::object start = environment_.attr("reset")(py::arg("seed") = seed);
  std::vector<float> inputs(sensors());
  observations_->sense(unpacked(start, "reset", 2, "observation, info")[0], inputs);
  if (warmup > 0) policy(inputs, 0, warmup);

  Episode episode;
  double reward = 0;
  for (std::span<const float> outputs; !(outputs = policy(inputs, rewardLevel(reward), hold_)).empty();) {
    noteOutputs(episode, outputs);
    const py::tuple result =
        unpacked(step(actions_->act(outputs)), "step", 5, "observation, reward, terminated, truncated, info");
    reward = py::float_(result[1]);
    episode.totalReward += reward;
    if (++episode.actions == mostActions_ || py::bool_(result[2]) || py::bool_(result[3])) break;
    observations_->sense(result[0], inputs);
  }
  if (!std::isfinite(episode.totalReward))
    throw Error("the environment gave a reward that is not a number, or is infinite");
  return episode;
}

std::vector<Episode> EpisodePlayer::play(const adult::Circuit& circuit, const adult::Backend& backend,
                                         std::span<const uint32_t> seeds,
                                         const std::atomic<bool>* stop) const {
  // A step of Python takes far longer than one of a circuit, so machine code would not repay its making.
  const adult::CircuitKernel kernel(circuit, {backend.medium, backend.level});
  adult::SingleAdult adult(kernel);
  std::vector<float> outputs(actuators());
  const auto mustStop = [&] { return stop != nullptr && *stop; };
  const Policy policy = [&](std::span<const float> inputs, float reward, uint64_t steps) {
    for (uint64_t step = 0; step < steps; ++step) adult.step(inputs, step == 0 ? reward : 0, outputs.data());
    return mustStop() ? std::span<const float>() : std::span<const float>(outputs);
  };

  std::vector<Episode> episodes;
  for (const uint32_t seed : seeds) {
    if (mustStop()) break;
    adult.setMemory(kernel.initialMemory);
    episodes.push_back(play(policy, seed, 0));
  }
  return episodes;
}

}  // namespace neurula::python
