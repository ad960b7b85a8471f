#include "python/core/environment_task.hpp"
#include "python/core/packed_adult.hpp"
#include "toolchain/lattice/stepped_life.hpp"

namespace neurula::python {
namespace {

double playLife(const EpisodePlayer& player, SteppedLife& life, uint64_t seed, uint64_t warmup) {
  if (const size_t actuators = life.organism().outputs().size(); actuators != player.actuators())
    throw Error(fmt::format("the organism has {}, and the environment needs {}",
                            counted(actuators, "actuator"), player.actuators()),
                "give `Organism` the environment as its world");
  const Policy policy = [&](std::span<const float> inputs, float reward, uint64_t steps) {
    for (uint64_t step = 0; step < steps; ++step) life.step(inputs, step == 0 ? reward : 0);
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    return life.organism().outputs();
  };
  const auto reservation = player.reserve();
  return player.play(policy, seedOfEpisode(seed, 0), warmup).totalReward;
}

/// For a fork, whose copy of the environment is its alone. It must not wait for the player's lock, which a
/// thread of its parent may have held.
std::vector<Episode> playPacked(const EpisodePlayer& player, std::string_view packed,
                                const std::vector<uint32_t>& seeds) {
  const auto [circuit, medium, level] = unpackAdult(packed);
  return player.play(circuit, {medium, level}, seeds, nullptr);
}

TaskSource environmentTask(std::shared_ptr<EpisodePlayer> player, py::object pool, std::string name,
                           std::string arguments, double worst, std::optional<double> goal, uint32_t warmup,
                           uint64_t episodesInSearch) {
  return {.custom = makeEnvironmentTask(
              {std::move(player), std::move(pool), std::move(name), worst, goal, warmup, episodesInSearch}),
          .customArguments = std::move(arguments)};
}

}  // namespace

void bindEnvironments(py::module_& core) {
  using Fields = std::tuple<double, uint64_t, std::vector<std::vector<float>>>;
  py::class_<Episode>(core, "Episode")
      .def(py::pickle(
          [](const Episode& episode) {
            return Fields(episode.totalReward, episode.actions, episode.distinctOutputs);
          },
          [](Fields fields) { return std::make_from_tuple<Episode>(std::move(fields)); }));

  py::class_<EpisodePlayer, std::shared_ptr<EpisodePlayer>>(core, "EpisodePlayer")
      .def(py::init<py::object, std::shared_ptr<Space>, std::shared_ptr<Space>, uint64_t, uint64_t>())
      .def("play_life", playLife)
      .def("play_packed", playPacked)
      .def("task", environmentTask);
}

}  // namespace neurula::python
