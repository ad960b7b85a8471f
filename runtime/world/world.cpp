#include "runtime/world/world.hpp"

#include "runtime/embryo/world.hpp"
#include "runtime/world/built_in_tasks.hpp"
#include "runtime/world/world_file.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

constexpr uint64_t kStepsWithoutTask = 200;

std::shared_ptr<const Task> makeTask(const TaskSource& source, const Setup& setup) {
  if (source.custom) return source.custom;
  const TableTiming timing = setup.timing.value_or(TableTiming{});
  if (source.kind) {
    Rows rows = source.readRows(setup.sensors, setup.actuators);
    if (source.kind == RowsKind::Schedule) return std::make_shared<Schedule>(std::move(rows));
    return std::make_shared<TruthTable>(std::move(rows), timing);
  }

  std::shared_ptr<const Task> task = makeBuiltInTask(source.name, timing);
  if (!task) {
    throw source.origin.error(fmt::format("there is no built-in task {}", quote(source.name)),
                              suggestion(source.name, builtInTaskNames()));
  }
  if (setup.timing && source.origin.source && dynamic_cast<const TruthTable*>(task.get()) == nullptr)
    throw source.origin.error(
        fmt::format("{} is not a truth table, so `warmup`, `hold`, `scored` and `min_rows` do not apply",
                    quote(source.name)));
  return task;
}

std::string portsToToml(const std::vector<std::string>& names, ir::Kind kind) {
  if (names == defaultNames(kind, names.size())) return fmt::to_string(names.size());
  return fmt::format("[\"{}\"]", fmt::join(names, "\", \""));
}

}  // namespace

bool World::hasOwnLength() const { return steps == (task ? task->length() : kStepsWithoutTask); }

std::span<const PhasedTask::Span> World::phases() const {
  const auto* phased = dynamic_cast<const PhasedTask*>(task.get());
  return phased == nullptr ? std::span<const PhasedTask::Span>() : phased->spans();
}

ir::Operand World::port(std::string_view name, ir::KindSet kinds, const Origin& origin) const {
  std::vector<std::string> known;
  for (const ir::Kind kind : {ir::Kind::SensorType, ir::Kind::ActuatorType}) {
    const std::vector<std::string>& names = kind == ir::Kind::SensorType ? sensorNames : actuatorNames;
    for (uint32_t index = 0; kinds.contains(kind) && index < names.size(); ++index) {
      const ir::Operand type(kind, index);
      if (equalsIgnoringCase(name, names[index]) || equalsIgnoringCase(name, spell(type))) return type;
      known.push_back(names[index]);
    }
  }
  const char* sensor = kinds.contains(ir::Kind::ActuatorType) ? "sensor or actuator" : "sensor";
  throw origin.error(fmt::format("the world has no {} {}",
                                 kinds.contains(ir::Kind::SensorType) ? sensor : "actuator", quote(name)),
                     suggestion(name, known));
}

std::string World::nameOf(ir::Operand substrate) const {
  if (!substrate.is({ir::Kind::SensorType, ir::Kind::ActuatorType})) return spell(substrate);
  return (substrate.is(ir::Kind::SensorType) ? sensorNames : actuatorNames).at(substrate.index());
}

Rows TaskSource::readRows(const PortNames& sensors, const PortNames& actuators) const {
  return csv ? neurula::readRows(*csv, kind.value(), sensors, actuators) : *rows;
}

Setup Setup::overriddenBy(const Setup& changes) const {
  Setup result = *this;
  if (changes.size) std::tie(result.size, result.sizeOrigin) = std::tie(changes.size, changes.sizeOrigin);
  if (changes.sensors) result.sensors = changes.sensors;
  if (changes.actuators) result.actuators = changes.actuators;
  result.settings.insert(result.settings.end(), changes.settings.begin(), changes.settings.end());
  if (changes.task) result.task = changes.task;
  if (changes.timing) result.timing = changes.timing;
  if (changes.task || changes.steps) result.steps = changes.steps;
  if (changes.injuries) result.injuries = changes.injuries;
  if (changes.embryo) {
    const EmbryoArrays before = embryo.value_or(EmbryoArrays());
    result.embryo = changes.embryo;
    if (!changes.embryo->inputs) result.embryo->inputs = before.inputs;
    if (!changes.embryo->outputs) result.embryo->outputs = before.outputs;
  }
  return result;
}

std::vector<std::string> defaultNames(ir::Kind kind, uint32_t count) {
  std::vector<std::string> names(count);
  for (uint32_t index = 0; index < count; ++index) names[index] = spell(ir::Operand(kind, index));
  return names;
}

World resolve(const Setup& setup, ir::Periphery named) {
  if (embryo::isFor(setup))
    throw Error("this world is for the embryo model, and the genome for the lattice",
                "an embryo's genome starts with `model embryo`");
  World world;
  world.tissue.size = setup.size.value_or(Size{});
  world.tissue.chemistry.rewardSensor = named.rewardSensor;
  for (const Assignment& setting : setup.settings) Chemistry::table().assign(world.tissue.chemistry, setting);

  if (setup.task && !setup.task->hasOwnPorts()) {
    includePorts(setup.task->phases, named);
  } else if (setup.task) {
    world.task = makeTask(*setup.task, setup);
    if (setup.task->csv) world.taskFile = setup.task->csv->name();
    named = {world.task->sensors(), world.task->actuators()};
  }
  world.sensorNames = setup.sensors.value_or(defaultNames(ir::Kind::SensorType, named.sensors));
  world.actuatorNames = setup.actuators.value_or(defaultNames(ir::Kind::ActuatorType, named.actuators));
  world.tissue.sensors = world.sensorNames.size();
  world.tissue.actuators = world.actuatorNames.size();
  if (world.task &&
      (world.task->sensors() != world.tissue.sensors || world.task->actuators() != world.tissue.actuators))
    throw setup.task->origin.error(fmt::format(
        "the task needs {} and {}, but the world has {} and {}", counted(world.task->sensors(), "sensor"),
        counted(world.task->actuators(), "actuator"), world.tissue.sensors, world.tissue.actuators));
  world.tissue.validate(setup.sizeOrigin);
  if (setup.task && !world.task) world.task = std::make_shared<PhasedTask>(setup.task->phases, world);
  world.tissue.injuries = setup.injuries.value_or(std::vector<Injury>());
  for (const Injury& injury : world.tissue.injuries) {
    if (const Size size = world.tissue.size; injury.first.x >= size.width || injury.first.y >= size.height)
      throw Error(fmt::format("the injury at step {} lies outside the tissue of {}x{}", injury.step,
                              size.width, size.height));
  }
  std::ranges::stable_sort(world.tissue.injuries, {}, &Injury::step);

  world.steps = setup.steps.value_or(world.task ? world.task->length() : kStepsWithoutTask);
  if (world.steps > kMaxSteps)
    throw Error(fmt::format("a life of {} is over the limit of {}", counted(world.steps, "step"),
                            withCommas(kMaxSteps)));
  return world;
}

std::string toToml(std::span<const Injury> injuries) {
  std::string toml;
  for (const auto& [step, type, first, last, share] : injuries) {
    toml += fmt::format("\n[[injury]]\nstep = {}\nx = [{}, {}]\ny = [{}, {}]\nshare = {}\n", step, first.x,
                        last.x, first.y, last.y, share);
    if (!type.is(ir::Kind::None)) toml += fmt::format("type = \"{}\"\n", spell(type));
  }
  return toml;
}

std::string toToml(const World& world) {
  std::string toml = fmt::format("version = {}\n\n[tissue]\nsize = \"{}x{}\"\nsensors = {}\nactuators = {}\n",
                                 WorldFile::kVersion, world.tissue.size.width, world.tissue.size.height,
                                 portsToToml(world.sensorNames, ir::Kind::SensorType),
                                 portsToToml(world.actuatorNames, ir::Kind::ActuatorType));
  toml += "\n[chemistry]\n";
  for (const Assignment& setting : Chemistry::table().valuesOf(world.tissue.chemistry))
    toml += fmt::format("{} = {}\n", setting.name, setting.value);

  toml += toToml(world.tissue.injuries) + "\n[task]\n";
  if (!world.task || world.steps != world.task->length()) toml += fmt::format("steps = {}\n", world.steps);
  return world.task ? toml + world.task->toToml() : toml;
}

}  // namespace neurula
