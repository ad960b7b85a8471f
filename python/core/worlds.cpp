#include "python/core/bindings.hpp"
#include "runtime/lattice_life/world.hpp"
#include "runtime/world/world_writer.hpp"
#include "toolchain/load/claim_names.hpp"

namespace neurula::python {
namespace {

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
                                    std::optional<TaskSource> task, std::optional<DataOptions> data) {
  Setup setup = parseWorldFile(std::make_shared<Source>("<arguments>", std::move(changes))).base;
  setup.settings = assignmentsOf(settings);
  setup.task = std::move(task);
  setup.data = std::move(data).value_or(DataOptions());
  WorldFile file = parseWorldFile(std::make_shared<Source>(name, std::move(text)), Path(name).parent_path());
  return std::make_unique<WorldPlan>(withNamesOf(Path(name).replace_extension(".genome"), std::move(file)),
                                     scenario, setup);
}

std::map<std::string, std::string> settingsOf(const WorldPlan& plan) {
  std::map<std::string, std::string> settings;
  for (const Assignment& each : plan.setup.settings) settings[each.name] = each.value;
  return settings;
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
      .def_static("from_rows", rowsTask);

  py::class_<WorldHandle>(core, "World")
      .def("admits",
           [](const WorldHandle& handle, const ir::Genome& genome) { return handle.world->admits(genome); })
      .def("has_actuators", [](const WorldHandle& handle) { return handle.world->periphery().actuators > 0; })
      .def("adult_at", [](const WorldHandle& handle) { return asLattice(*handle.world)->tissue.adultAt; })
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
      .def("episodes", [](const WorldPlan& plan) { return plan.setup.episodes.value_or(0); })
      .def("settings", settingsOf)
      .def("has_data_set", [](const WorldPlan& plan) { return plan.setup.data.target.has_value(); })
      .def("with_files_inside", withFilesInside);
  core.def("read_world", [](const std::string& path) { return py::bytes(readBytes(path, kDataLimitInMiB)); });
}

}  // namespace neurula::python
