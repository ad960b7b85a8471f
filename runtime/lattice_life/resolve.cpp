// From a setup to a world of the lattice model.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/data_task.hpp"
#include "runtime/lattice_life/resolve_tissue.hpp"
#include "runtime/lattice_life/world.hpp"
#include "runtime/tasks/built_in_tasks.hpp"
#include "runtime/tasks/data_rows.hpp"
#include "runtime/tasks/targets.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

constexpr uint64_t kStepsWithoutTask = 200;
/// It keeps each cell of an array a peak of its own, so that cones find the nearest.
constexpr float kFieldDecayInSegments = 0.1F;

/// When the organism of a world with trials becomes an adult. By default a larger tissue has longer to grow,
/// since proteins and cones have further to go.
uint32_t adultAtFor(const Setup& setup, const Size& size) {
  constexpr uint32_t kStepsForSite = 5;
  const Size usual;
  return setup.adultAt.value_or(kStepsForSite * std::max({usual.width, size.width, size.height}));
}

/// Whether the task is a user's table, and not rows of levels for ports that the world names. Throws `Error`
/// for options that only such a table has, in a setup without one.
bool hasDataSet(const Setup& setup) {
  const bool hasData = setup.task && setup.task->isData;
  if (hasData && (setup.data.target || setup.task->table)) return true;
  DataOptions others = setup.data;
  if (hasData && others.holdout == 0) others.holdout.reset();
  if (others.isEmpty()) return false;
  if (hasData) throw Error("`holdout` and the other options of a data set need one `target`");
  throw Error("`--target` and the other options of a data set need `--data`");
}

std::shared_ptr<const DataTask> makeDataTask(const Setup& setup) {
  DataOptions options = setup.data;
  if (setup.isForSearch) options.seed = options.seed.value_or(0);
  const TaskSource& source = *setup.task;
  auto data =
      std::make_shared<DataSet>(source.table ? source.table : DataSet::read(source.csv, options), options);
  const Size size = sizeFor(setup, data->encoding().sensors(), data->encoding().actuators());
  return std::make_shared<DataTask>(std::move(data), DataTask::Part::Training, adultAtFor(setup, size),
                                    setup.timing.value_or(TableTiming{}).hold);
}

/// Groups the columns of rows that came without headings.
Segmentation arraysOf(const Rows& rows, uint32_t segments) {
  const Segmentation arrays{segments, rows.actuators == 1};
  if (rows.sensors % arrays.cellsInType(ir::Kind::SensorType) != 0 ||
      rows.actuators % arrays.cellsInType(ir::Kind::ActuatorType) != 0)
    throw Error(fmt::format("{} and {} do not make arrays of {}", counted(rows.sensors, "input"),
                            counted(rows.actuators, "output"), counted(segments, "segment")));
  return arrays;
}

std::shared_ptr<const Task> makeTask(const TaskSource& source, const Setup& setup) {
  if (source.custom) return source.custom;
  if (source.pattern) return source.pattern;
  const TableTiming timing = tableTimingOf(setup);
  if (source.function)
    return std::make_shared<TruthTable>(source.function->table(setup.segments.value_or(kDefaultSegments)),
                                        timing);
  if (source.kind) {
    Rows rows = source.readRows(setup.sensors, setup.actuators);
    if (source.rows && setup.segments) rows.segmentation = arraysOf(rows, *setup.segments);
    if (source.kind == RowsKind::Schedule) return std::make_shared<Schedule>(std::move(rows));
    if (!source.isData) return std::make_shared<TruthTable>(std::move(rows), timing);
    const Size size = rows.segmentation.segments > 0
                          ? Size{0, rows.segmentation.segments * Segmentation::kRowsInSegment}
                          : sizeFor(setup, rows.sensors, rows.actuators);
    const uint32_t adultAt = adultAtFor(setup, size);
    return std::make_shared<DataRows>(std::move(rows), adultAt, timing.hold);
  }

  std::shared_ptr<const Task> task = makeBuiltInTask(source.name, timing);
  if (!task) {
    throw source.origin.error(fmt::format("there is no built-in task {}", quote(source.name)),
                              suggestion(source.name, builtInTaskNames()));
  }
  if (setup.timing && source.origin.source && dynamic_cast<const TableTask*>(task.get()) == nullptr)
    throw source.origin.error(fmt::format(
        "{} is not a truth table, so `warmup`, `hold`, `scored`, `min_rows` and `regrow` do not apply",
        quote(source.name)));
  return task;
}

/// Whether nothing in the setup counts on the steps of one unbroken life.
bool isLeftToTask(const Setup& setup) { return !setup.steps && !setup.injuries && !setup.expectations; }

/// Turns an episode into `task.episodes` trials, and makes the organism of any task with trials an adult.
void setTrials(const Setup& setup, LatticeWorld& world) {
  const uint32_t adultAt = adultAtFor(setup, world.tissue.size);
  if (setup.episodes && world.task) {
    world.task = world.task->withEpisodes(*setup.episodes, adultAt);
    if (!world.task) throw setup.episodesOrigin.error("`task.episodes` is only for a task that has episodes");
  } else if (setup.isForSearch && isLeftToTask(setup) && world.task && world.task->episodesInSearch() > 0) {
    world.task = world.task->withEpisodes(world.task->episodesInSearch(), adultAt);
  }
  // A world may have episodes and no task, since no file can hold a program's own.
  world.tissue.adultAt = world.trials() > 0 || setup.episodes ? adultAt : setup.adultAt;
  if (world.trials() == 0) return;
  if (setup.steps)
    throw Error("a task with trials has its own length, so `steps` does not apply",
                "change `task.hold`, `task.episodes` or `tissue.adult_at`");
  if (world.tissue.latestInjury() >= adultAt)
    throw Error(
        fmt::format("in a world with trials an injury must come before `adult_at`, which is {}", adultAt));
}

void setGoal(const Setup& setup, LatticeWorld& world) {
  const Task* task = world.task.get();
  world.goal.isEpisodic = task != nullptr && task->isEpisodic();
  if (world.goal.isEpisodic && setup.tolerance)
    throw Error("`task.tolerance` is for a task with targets, and this one has episodes",
                "`task.goal` gives the mean return that solves it");
  if (world.data && setup.tolerance)
    throw Error("`task.tolerance` does not apply to a data set",
                "`task.goal` gives the accuracy or R² that solves it");
  if (!world.goal.isEpisodic && !world.data && setup.goal)
    throw Error("`task.goal` is for episodes or a data set, and this task is neither",
                "say what solves it by `task.tolerance` or an `[[expect]]`");
  world.givenTolerance = setup.tolerance;
  world.givenGoal = setup.goal;
  if (world.goal.isEpisodic) world.goal.meanReturn = setup.goal ? setup.goal : task->goal(world.steps);
  if (world.goal.isEpisodic && task->scoresSurvival()) world.goal.highestReturn = task->goal(world.steps);
  world.goal.tolerances =
      tolerancesFor(task == nullptr ? nullptr : task->rows(), world.tissue.actuators, world.givenTolerance);
  if (world.pattern() != nullptr)
    world.goal.tolerances = {setup.tolerance.value_or(PatternTask::kDefaultTolerance)};
  world.goal.expectations = setup.expectations;
  world.goal.isDataSet = world.data != nullptr;
  if (!world.data || !setup.goal) return;
  const DataSet& data = *world.data->data();
  const double ofConstant = data.scoreOfConstant(data.split().validation);
  world.goal.validation = {DataTask::kValidationScore, world.measureNames()[DataTask::kValidationScore],
                           *setup.goal, data.encoding().hasClasses() ? ofConstant : 0};
}

}  // namespace

bool LatticeWorld::hasOwnLength() const { return steps == (task ? task->length() : kStepsWithoutTask); }

LatticeWorld resolveLattice(const Setup& setup, ir::Periphery named) {
  LatticeWorld world;

  const bool namesReward = named.rewardSensor;

  if (hasDataSet(setup)) world.data = makeDataTask(setup);
  if (setup.task && !setup.task->hasOwnPorts()) {
    includePorts(setup.task->phases, named);
  } else if (setup.task) {
    world.task = world.data ? world.data : makeTask(*setup.task, setup);
    world.taskName = setup.task->csv ? setup.task->csv->name() : "the table";
  }
  setSegmentation(setup, world);
  if (world.tissue.isSegmented()) world.tissue.chemistry.fieldDecay = kFieldDecayInSegments;
  world.tissue.chemistry.rewardSensor = namesReward || (world.task && world.task->needsRewardSensor());
  for (const Assignment& setting : setup.settings) Chemistry::table().assign(world.tissue.chemistry, setting);
  world.noise = setup.noise.value_or(0);

  placePeriphery(setup, named, world);
  if (setup.task && !world.task)
    world.task = std::make_shared<PhasedTask>(setup.task->phases, world, world.tissue.segmentation);
  placeInjuries(setup, world);
  setTrials(setup, world);

  world.steps = setup.steps.value_or(world.task ? world.task->length() : kStepsWithoutTask);
  if (world.steps > kMaxSteps)
    throw Error(fmt::format("a life of {} is over the limit of {}", counted(world.steps, "step"),
                            withCommas(kMaxSteps)));
  setGoal(setup, world);
  return world;
}

}  // namespace neurula
