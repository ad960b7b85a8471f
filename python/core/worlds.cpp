#include <cmath>

#include "python/core/bindings.hpp"
#include "runtime/lattice_life/world.hpp"
#include "runtime/world/world_writer.hpp"

namespace neurula::python {
namespace {

/// A task that a Python function runs: `episode(hold, seed)` gives the fitness and the return.
/// `hold(inputs, reward, steps)` gives the outputs after those steps, or None once the life is over.
class EpisodeTask final : public Task {
 public:
  EpisodeTask(std::string_view name, uint32_t sensors, uint32_t actuators, uint64_t length,
              std::optional<double> goal, py::function episode)
      : name_(printable(name)),
        sensors_(sensors),
        actuators_(actuators),
        length_(length),
        goal_(goal),
        episode_(episode.release()) {}
  ~EpisodeTask() override {
    const py::gil_scoped_acquire gil;
    episode_.dec_ref();
  }

  uint32_t sensors() const override { return sensors_; }
  uint32_t actuators() const override { return actuators_; }
  uint64_t length() const override { return length_; }
  bool isEpisodic() const override { return true; }
  std::optional<double> goal(uint64_t /*steps*/) const override { return goal_; }
  uint32_t situations() const override { return 0; }
  std::string toToml() const override { return fmt::format("# A task in Python: {}\n", name_); }

  void run(Actor& actor, uint64_t seed) const override {
    const py::gil_scoped_acquire gil;
    // A traceback can keep `hold` for longer than the life lasts.
    const auto living = std::make_shared<Actor*>(&actor);
    const std::unique_ptr<Actor*, void (*)(Actor**)> ending(living.get(),
                                                            [](Actor** ended) { *ended = nullptr; });
    const py::cpp_function hold([this, living](const Levels& inputs, float reward, uint64_t steps) {
      return *living == nullptr
                 ? py::none()
                 : present(**living, {inputs.data(), static_cast<size_t>(inputs.size())}, reward, steps);
    });
    const auto [fitness, totalReward] = episode_(hold, seed).cast<std::pair<double, double>>();
    actor.conclude(fitness, totalReward);
  }

 private:
  py::object present(Actor& actor, std::span<const float> inputs, float reward, uint64_t steps) const {
    if (inputs.size() != sensors_)
      throw Error(fmt::format("an observation has {}, and the first had {}", counted(inputs.size(), "value"),
                              sensors_));
    if (std::ranges::any_of(inputs, [](float input) { return std::isnan(input); }))
      throw Error("an observation is not a number");
    inputs_.resize(sensors_);
    std::ranges::transform(inputs, inputs_.begin(),
                           [](float input) { return std::clamp(input, 0.0F, 1.0F) + 0.0F; });
    actor.reward(reward > 0 ? std::min(reward, 1.0F) : 0);
    if (!actor.hold({inputs_}, steps - 1) || !actor.hold({.inputs = inputs_, .rewardsSurvival = true}, 1))
      return py::none();
    return arrayOf(actor.outputs());
  }

  std::string name_;
  uint32_t sensors_, actuators_;
  uint64_t length_;
  std::optional<double> goal_;
  py::handle episode_;
  mutable std::vector<float> inputs_;  ///< The GIL guards it.
};

TaskSource episodeTask(std::string_view name, std::string arguments, uint32_t sensors, uint32_t actuators,
                       uint64_t length, std::optional<double> goal, py::function episode) {
  return {.custom = std::make_shared<EpisodeTask>(name, sensors, actuators, length, goal, std::move(episode)),
          .customArguments = std::move(arguments)};
}

RowsKind kindOf(bool isTable) { return isTable ? RowsKind::TruthTable : RowsKind::Schedule; }

/// Each row of `values` is the inputs and then the expected outputs, which the caller has checked.
TaskSource rowsTask(bool isTable, uint32_t sensors, const Levels& values,
                    const py::array_t<uint32_t, py::array::c_style | py::array::forcecast>& steps) {
  return {.kind = kindOf(isTable),
          .rows = std::make_shared<Rows>(Rows{sensors,
                                              static_cast<uint32_t>(values.shape(1)) - sensors,
                                              {steps.data(), steps.data() + steps.size()},
                                              {values.data(), values.data() + values.size()}})};
}

/// `changes` is the text of a world file.
std::unique_ptr<WorldPlan> makePlan(const std::string& name, std::string text, const std::string& scenario,
                                    std::string changes, const std::map<std::string, std::string>& settings,
                                    std::optional<TaskSource> task) {
  Setup setup = parseWorldFile(std::make_shared<Source>("<arguments>", std::move(changes))).base;
  setup.settings = assignmentsOf(settings);
  setup.task = std::move(task);
  return std::make_unique<WorldPlan>(
      parseWorldFile(std::make_shared<Source>(name, std::move(text)), Path(name).parent_path()), scenario,
      setup);
}

/// Where the world's file names other files, a text that says the same by itself.
std::optional<std::string> withFilesInside(const WorldPlan& plan) {
  const auto namesFile = [&](const Setup& setup) {
    return setup.task && setup.task->csv && setup.task->csv->name() != plan.file->path;
  };
  const Setup& setup = plan.setup;
  if (!namesFile(plan.file->base) &&
      std::ranges::none_of(plan.file->scenarios, namesFile, &Scenario::changes))
    return std::nullopt;
  // What the world leaves to each genome stays unsaid.
  std::vector<std::pair<std::string_view, std::string_view>> unsaid;
  const bool taskHasPorts = setup.task && setup.task->hasOwnPorts();
  if (!taskHasPorts && !setup.sensors) unsaid.emplace_back("tissue", "sensors");
  if (!taskHasPorts && !setup.actuators) unsaid.emplace_back("tissue", "actuators");
  if (std::ranges::none_of(setup.settings, [](const Assignment& each) {
        return equalsIgnoringCase(each.name, "reward_sensor");
      }))
    unsaid.emplace_back("chemistry", "reward_sensor");
  return withoutKeys(toToml(std::array{NamedWorld{"", modelFor(setup).resolve(setup, {})}}, false), unsaid);
}

}  // namespace

std::vector<Assignment> assignmentsOf(const std::map<std::string, std::string>& settings) {
  std::vector<Assignment> assignments;
  for (const auto& [name, value] : settings) assignments.push_back({name, value});
  return assignments;
}

void bindWorlds(py::module_& core) {
  py::class_<TaskSource>(core, "Task")
      .def_static("built_in", [](std::string name) { return TaskSource{.name = std::move(name)}; })
      .def_static("from_csv",
                  [](bool isTable, std::string name, std::string text) {
                    return TaskSource{kindOf(isTable),
                                      std::make_shared<Source>(std::move(name), std::move(text))};
                  })
      .def_static("from_rows", rowsTask)
      .def_static("from_episode", episodeTask);

  py::class_<WorldHandle>(core, "World")
      .def("admits",
           [](const WorldHandle& handle, const ir::Genome& genome) { return handle.world->admits(genome); })
      .def("has_actuators", [](const WorldHandle& handle) { return handle.world->periphery().actuators > 0; })
      .def("sensors", [](const WorldHandle& handle) { return asLattice(*handle.world)->sensorNames; })
      .def("actuators", [](const WorldHandle& handle) { return asLattice(*handle.world)->actuatorNames; })
      .def("size",
           [](const WorldHandle& handle) {
             const Size size = asLattice(*handle.world)->tissue.size;
             return std::pair(size.width, size.height);
           })
      .def("tissue_as_toml",
           [](const WorldHandle& handle) { return toToml(asLattice(*handle.world)->withoutTask(0)); });

  py::class_<WorldPlan>(core, "Plan")
      .def(py::init(&makePlan))
      .def("world_for", &WorldPlan::worldFor)
      .def("with_files_inside", withFilesInside);
  core.def("read_world",
           [](const std::string& path) { return py::bytes(readBytes(path, kScheduleLimitInMiB)); });
}

}  // namespace neurula::python
