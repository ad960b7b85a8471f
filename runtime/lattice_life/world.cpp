#include "runtime/lattice_life/world.hpp"

#include <fmt/format.h>

#include "compiler/ir/optimise.hpp"
#include "runtime/data/data_task.hpp"
#include "runtime/lattice_life/simulator.hpp"
#include "runtime/tasks/targets.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

std::string portsToToml(const std::vector<std::string>& names, ir::Kind kind) {
  if (names == defaultNames(kind, names.size())) return fmt::to_string(names.size());
  return fmt::format("[\"{}\"]", fmt::join(names, "\", \""));
}

std::string shapeToToml(const Tissue& tissue) {
  if (!tissue.isSegmented()) return fmt::format("size = \"{}x{}\"\n", tissue.size.width, tissue.size.height);
  return fmt::format("segments = {}\n{}", tissue.segmentation.segments,
                     tissue.segmentation.hasLoneActuator ? "lone_actuator = true\n" : "");
}

/// Nothing for episodes or a data set, or with no task.
std::optional<TargetSurvey> surveyOf(const LatticeWorld& world) {
  const auto* task = dynamic_cast<const OpenLoopTask*>(world.task.get());
  if (task == nullptr || world.data) return std::nullopt;
  return surveyTargets(*task, world.steps, world.goal.tolerances);
}

}  // namespace

LatticeWorld LatticeWorld::withoutTask(uint64_t lifetime) const {
  LatticeWorld bare;
  static_cast<Ports&>(bare) = *this;
  bare.tissue = tissue;
  bare.steps = lifetime;
  return bare;
}

uint64_t LatticeWorld::growthSeed(uint64_t lifeSeed) const {
  return data ? data->data()->seed().value_or(lifeSeed) : lifeSeed;
}

bool LatticeWorld::dependsOnSeed() const { return !data || !data->data()->seed() || noise > 0; }

std::span<const std::string_view> LatticeWorld::measureNames() const {
  return data ? data->measureNames() : std::span<const std::string_view>();
}

std::shared_ptr<const World> LatticeWorld::forSelection() const {
  if (!data) return shared_from_this();
  const auto world = std::make_shared<LatticeWorld>(*this);
  world->task = world->data = data->fittedPart();
  world->steps = world->task->length();
  return world;
}

std::span<const PhasedTask::Span> LatticeWorld::phases() const {
  return phasedTask() == nullptr ? std::span(tablePhases) : phasedTask()->spans();
}

std::string LatticeWorld::nameOf(ir::Operand substrate) const {
  if (!substrate.is({ir::Kind::SensorType, ir::Kind::ActuatorType})) return spell(substrate);
  const std::vector<std::string>& names = substrate.is(ir::Kind::SensorType) ? sensorNames : actuatorNames;
  const size_t firstCell = size_t{substrate.index()} * tissue.segmentation.cellsInType(substrate.kind());
  return std::string(CellName::parse(names.at(firstCell)).type);
}

ir::Periphery LatticeWorld::periphery() const {
  ir::Periphery cells = tissue.periphery();
  cells.isToBeFilled |= pattern() != nullptr;
  return cells;
}

std::shared_ptr<const World> LatticeWorld::withSegments(uint32_t segments) const {
  if (!resizableSetup) return nullptr;
  Setup setup = *resizableSetup;
  setup.segments = segments;
  return std::make_shared<LatticeWorld>(resolveLattice(setup, periphery()));
}

bool LatticeWorld::sharesLifeAmongThreads() const { return tissue.size.sites() >= 2 * Team::kFewestLanes; }

std::unique_ptr<const Executable> LatticeWorld::compile(const ir::Genome& genome, const Engine& engine,
                                                        uint64_t lives) const {
  return std::make_unique<LatticeExecutable>(optimise(genome, ir::Observed::Behaviour), engine, *this, lives);
}

std::unique_ptr<Simulator> LatticeWorld::makeSimulator(const SimulatorOptions& options) const {
  return std::make_unique<LatticeSimulator>(asLattice(*this), options);
}

std::string LatticeWorld::toToml(std::string_view parent) const {
  const Ports typeNames = types();
  std::string toml =
      fmt::format("\n[{}tissue]\n{}sensors = {}\nactuators = {}\n", parent, shapeToToml(tissue),
                  portsToToml(typeNames.sensorNames, ir::Kind::SensorType),
                  portsToToml(typeNames.actuatorNames, ir::Kind::ActuatorType));
  if (tissue.adultAt) toml += fmt::format("adult_at = {}\n", *tissue.adultAt);
  if (tissue.layout != Layout::Edge || data)
    toml += fmt::format("layout = \"{}\"\n", kLayoutNames[static_cast<size_t>(tissue.layout)]);
  toml += fmt::format("\n[{}chemistry]\n", parent);
  for (const Assignment& setting : Chemistry::table().valuesOf(tissue.chemistry))
    toml += fmt::format("{} = {}\n", setting.name, setting.value);
  toml += fmt::format("{}\n[{}task]\n", neurula::toToml(tissue.injuries, parent), parent);
  if (!task || steps != task->length()) toml += fmt::format("steps = {}\n", steps);
  if (noise > 0) toml += fmt::format("noise = {}\n", noise);
  if (givenTolerance) toml += fmt::format("tolerance = {}\n", *givenTolerance);
  if (givenGoal) toml += fmt::format("goal = {:#}\n", *givenGoal);
  if (!task) return toml;
  return toml + (phasedTask() == nullptr ? task->toToml() : phasedTask()->toToml(parent));
}

// The fitness of an episode may stop at 1 where its return does not.
double LatticeWorld::merit(const Outcome& outcome) const {
  if (data)
    return -(outcome.measures[DataTask::kFittedError] + outcome.measures[DataTask::kValidationError]) / 2;
  return goal.isOpenEnded() ? outcome.totalReward : outcome.fitness;
}

std::optional<ConstantBaseline> LatticeWorld::constantBaseline() const {
  return surveyOf(*this).value_or(TargetSurvey()).baseline;
}

bool LatticeWorld::isScored() const {
  if (goal.isEpisodic) return goal.highestReturn != 0;
  if (pattern() != nullptr) return true;
  return data || surveyOf(*this).value_or(TargetSurvey()).anyScored;
}

void LatticeWorld::requireSolvable() const {
  const bool isTable = dynamic_cast<const TableTask*>(task.get()) != nullptr;
  if (isTable && steps < task->length())
    throw Error(fmt::format("a life of {} ends before the table does, which takes {}", counted(steps, "step"),
                            withCommas(task->length())),
                "leave out `steps`, so that every row is scored");
  if (goal.validation && goal.validation->least > 1)
    throw Error(fmt::format("no organism can reach the goal of {}: `{}` is at most 1", goal.validation->least,
                            goal.validation->name),
                "give it as a share, such as 0.95");
  if (goal.expectations) return;  // They need not ask for every output to be right.

  if (isTable && task->rows() != nullptr) requireConsistent(*task->rows(), goal.tolerances, taskName);
  if (const std::optional<TargetSurvey> survey = surveyOf(*this); survey && survey->unknowableStep)
    throw Error(
        fmt::format("no organism can pass this task: step {} is scored before its input can reach an output",
                    *survey->unknowableStep),
        isTable ? "make `task.scored` less than `task.hold`"
                : "give the phase `scored = 3`, so that only the last 3 steps of each row count");
  if (goal.highestReturn && goal.meanReturn > goal.highestReturn)
    throw Error(fmt::format("no organism can reach the goal of {}: an episode's return is at most {}",
                            *goal.meanReturn, *goal.highestReturn));
}

std::shared_ptr<const LatticeWorld> asLattice(const World& world, std::string_view feature) {
  auto lattice = std::dynamic_pointer_cast<const LatticeWorld>(world.shared_from_this());
  if (!lattice)
    throw Error(fmt::format("{} is for the lattice model, and this genome is for the {} model", feature,
                            ir::nameOf(world.model())));
  return lattice;
}

std::string toToml(std::span<const Injury> injuries, std::string_view parent) {
  std::string toml;
  for (const auto& [step, type, first, last, share, mostDelay, followsTable] : injuries) {
    toml += fmt::format("\n[[{}injury]]\n", parent);
    if (!followsTable)
      toml += mostDelay == 0 ? fmt::format("step = {}\n", step)
                             : fmt::format("step = [{}, {}]\n", step, step + mostDelay);
    toml += fmt::format("x = [{}, {}]\ny = [{}, {}]\nshare = {}\n", first.x, last.x, first.y, last.y, share);
    if (!type.is(ir::Kind::None)) toml += fmt::format("type = \"{}\"\n", spell(type));
  }
  return toml;
}

}  // namespace neurula
