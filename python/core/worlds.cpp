#include <cmath>

#include "python/core/bindings.hpp"
#include "runtime/world/life.hpp"

namespace neurula::python {
namespace {

/// A task that a Python function conducts: `episode(hold, seed)` gives the fitness and whether it passes.
/// `hold(inputs, reward, steps)` gives the outputs after those steps, or None once the life is over.
class EpisodeTask final : public Task {
 public:
  EpisodeTask(std::string_view name, uint32_t sensors, uint32_t actuators, uint64_t length,
              py::function episode)
      : name_(printable(name)),
        sensors_(sensors),
        actuators_(actuators),
        length_(length),
        episode_(episode.release()) {}
  ~EpisodeTask() override {
    const py::gil_scoped_acquire gil;
    episode_.dec_ref();
  }

  uint32_t sensors() const override { return sensors_; }
  uint32_t actuators() const override { return actuators_; }
  uint64_t length() const override { return length_; }
  bool canEndEarly() const override { return true; }
  uint32_t situations() const override { return 0; }
  std::string toToml() const override { return fmt::format("# A task in Python: {}\n", name_); }

  void conduct(Life& life, uint64_t seed) const override {
    const py::gil_scoped_acquire gil;
    // A traceback can keep `hold` for longer than the life lasts.
    const auto living = std::make_shared<Life*>(&life);
    const std::unique_ptr<Life*, void (*)(Life**)> ending(living.get(),
                                                          [](Life** ended) { *ended = nullptr; });
    const py::cpp_function hold([this, living](const Levels& inputs, float reward, uint64_t steps) {
      return *living == nullptr
                 ? py::none()
                 : present(**living, {inputs.data(), static_cast<size_t>(inputs.size())}, reward, steps);
    });
    const auto [fitness, passes] = episode_(hold, seed).cast<std::pair<double, bool>>();
    life.conclude(fitness, passes);
  }

 private:
  py::object present(Life& life, std::span<const float> inputs, float reward, uint64_t steps) const {
    if (isInterrupted()) throw Error("interrupted");
    if (inputs.size() != sensors_)
      throw Error(fmt::format("an observation has {}, and the first had {}", counted(inputs.size(), "value"),
                              sensors_));
    if (std::ranges::any_of(inputs, [](float input) { return std::isnan(input); }))
      throw Error("an observation is not a number");
    inputs_.resize(sensors_);
    std::ranges::transform(inputs, inputs_.begin(),
                           [](float input) { return std::clamp(input, 0.0F, 1.0F) + 0.0F; });
    life.reward(reward > 0 ? std::min(reward, 1.0F) : 0);
    if (!life.hold({inputs_}, steps - 1) || !life.hold({.inputs = inputs_, .rewardsSurvival = true}, 1))
      return py::none();
    return arrayOf(life.outputs());
  }

  std::string name_;
  uint32_t sensors_, actuators_;
  uint64_t length_;
  py::handle episode_;
  mutable std::vector<float> inputs_;  ///< The GIL guards it.
};

TaskSource episodeTask(std::string_view name, uint32_t sensors, uint32_t actuators, uint64_t length,
                       py::function episode) {
  return {.custom = std::make_shared<EpisodeTask>(name, sensors, actuators, length, std::move(episode))};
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
  Setup setup = WorldFile::parse(std::make_shared<Source>("<arguments>", std::move(changes))).base;
  setup.settings = assignmentsOf(settings);
  setup.task = std::move(task);
  return std::make_unique<WorldPlan>(
      WorldFile::parse(std::make_shared<Source>(name, std::move(text)), Path(name).parent_path()), scenario,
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
  if (embryo::isFor(setup)) return toToml(embryo::resolve(setup));

  std::string toml = toToml(resolve(setup, {}));
  const auto leaveToGenome = [&](std::string_view key) {
    const size_t start = toml.find(fmt::format("\n{} = ", key));
    toml.erase(start, toml.find('\n', start + 1) - start);
  };
  const bool taskHasPorts = setup.task && setup.task->hasOwnPorts();
  if (!taskHasPorts && !setup.sensors) leaveToGenome("sensors");
  if (!taskHasPorts && !setup.actuators) leaveToGenome("actuators");
  if (std::ranges::none_of(setup.settings, [](const Assignment& each) {
        return equalsIgnoringCase(each.name, "reward_sensor");
      }))
    leaveToGenome("reward_sensor");
  return toml;
}

const World& latticeOf(const AnyWorld& any) {
  if (!any.world) throw Error("this is for the lattice model, and the genome is an embryo's");
  return *any.world;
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

  py::class_<AnyWorld>(core, "World")
      .def("admits",
           [](const AnyWorld& any, const ir::Genome& genome) {
             const ir::Periphery periphery = any.periphery();
             return std::ranges::all_of(genome.items(),
                                        [&](ir::Item item) { return periphery.has(item.operand); });
           })
      .def("lacks_task",
           [](const AnyWorld& any) {
             return any.world && !any.world->task && any.world->tissue.actuators > 0;
           })
      .def("sensors", [](const AnyWorld& any) { return latticeOf(any).sensorNames; })
      .def("actuators", [](const AnyWorld& any) { return latticeOf(any).actuatorNames; })
      .def("size",
           [](const AnyWorld& any) {
             const Size size = latticeOf(any).tissue.size;
             return std::pair(size.width, size.height);
           })
      .def("tissue_as_toml", [](const AnyWorld& any) {
        const World& world = latticeOf(any);
        return toToml(World{world.tissue, world.sensorNames, world.actuatorNames});
      });

  py::class_<WorldPlan>(core, "Plan")
      .def(py::init(&makePlan))
      .def("world_for", &WorldPlan::worldFor)
      .def("with_files_inside", withFilesInside);
  core.def("read_world",
           [](const std::string& path) { return py::bytes(readBytes(path, kScheduleLimitInMiB)); });
}

}  // namespace neurula::python
