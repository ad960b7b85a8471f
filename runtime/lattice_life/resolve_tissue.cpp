#include "runtime/lattice_life/resolve_tissue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace neurula {
namespace {

/// Along an edge that is longer than the usual one, cones are too slow to wire an organism before its trials.
Layout layoutFor(const Setup& setup, uint32_t sensors, uint32_t actuators) {
  const bool hasRows = setup.task && setup.task->isData;
  const bool hasEpisodes = setup.episodes || (setup.isForSearch && setup.task && setup.task->custom &&
                                              setup.task->custom->episodesInSearch() > 0);
  const bool outgrowsEdge = !setup.size && std::max(sensors, actuators) > Size().height;
  const bool needsGrid = (hasRows && setup.data.target) || ((hasRows || hasEpisodes) && outgrowsEdge);
  return setup.layout.value_or(needsGrid ? Layout::Grid : Layout::Edge);
}

/// Moves the periphery to the grid where a setup names no layout, and its size has too little edge.
void fitLayout(const Setup& setup, Tissue& tissue) {
  if (!setup.layout && std::max(tissue.sensors, tissue.actuators) > tissue.size.height) {
    const Size needed = sizeOfGrid(tissue.sensors, tissue.actuators);
    if (tissue.size.width >= needed.width && tissue.size.height >= needed.height)
      tissue.layout = Layout::Grid;
  }
}

/// The names of the sensors or of the actuators. Their types go by the world's names, or else the task's, or
/// else `spt0`, `spt1` and so on.
std::vector<std::string> nameCells(const PortNames& given, const LatticeWorld& world, ir::Kind kind,
                                   uint32_t namedTypes) {
  const bool areSensors = kind == ir::Kind::SensorType;
  const Segmentation segmentation = world.tissue.segmentation;
  std::vector<std::string> types;
  if (const Task* task = world.task.get()) {
    types = areSensors ? task->sensorNames() : task->actuatorNames();
    namedTypes = (areSensors ? task->sensors() : task->actuators()) / segmentation.cellsInType(kind);
  }
  if (types.empty()) types = defaultNames(kind, namedTypes);
  if (given) types = *given;
  constexpr size_t kMostCells = ir::kMaxSubstrateIndex + 1;
  if (segmentation.hasArrays(kind) && types.size() * segmentation.segments > kMostCells)
    throw Error(fmt::format("{} of {} are over the limit of {}", counted(types.size(), "array"),
                            counted(segmentation.segments, "segment"),
                            counted(kMostCells, areSensors ? "sensor" : "actuator")));
  return cellNames(types, kind, segmentation);
}

Size sizeOfWorld(const Setup& setup, const LatticeWorld& world) {
  const Tissue& tissue = world.tissue;
  if (!tissue.isSegmented() && world.pattern() == nullptr)
    return sizeFor(setup, tissue.sensors, tissue.actuators);
  const Size size = tissue.isSegmented() ? tissue.segmentedSize() : world.pattern()->size();
  if (setup.size.value_or(size) != size)
    throw setup.sizeOrigin.error(
        fmt::format("the tissue's {} it the size {}x{}",
                    tissue.isSegmented() ? "segments give" : "pattern gives", size.width, size.height),
        "leave out `size`");
  if (size.width > Size::kLongestSide)
    throw Error(fmt::format("the arrays make the tissue wider than the limit of {}",
                            counted(Size::kLongestSide, "site")));
  return size;
}

/// Names the parts of a life in which a table is shown twice.
std::vector<PhasedTask::Span> phasesOf(const TableTask& table) {
  const uint64_t injuryStep = table.timing().warmup + table.stepsInShowing();
  std::vector<PhasedTask::Span> phases{{"before", table.timing().warmup, table.stepsInShowing()},
                                       {"regrowth", injuryStep, table.restSteps()},
                                       {"after", injuryStep + table.restSteps(), table.stepsInShowing()}};
  std::erase_if(phases, [](const PhasedTask::Span& phase) { return phase.stepsInRepeat == 0; });
  return phases;
}

}  // namespace

Size sizeFor(const Setup& setup, uint32_t sensors, uint32_t actuators) {
  if (layoutFor(setup, sensors, actuators) == Layout::Grid)
    return setup.size.value_or(sizeOfGrid(sensors, actuators));
  return setup.size.value_or(Size{Size().width, std::max({Size().height, sensors, actuators})});
}

void setSegmentation(const Setup& setup, LatticeWorld& world) {
  const uint32_t segments = setup.segments.value_or(0);
  if (setup.segments && (segments == 0 || segments > Segmentation::kMostSegments))
    throw Error(fmt::format("a tissue can have from 1 to {} segments", Segmentation::kMostSegments));
  if (!world.task) {
    world.tissue.segmentation = {segments, setup.segments && setup.hasLoneActuator.value_or(false)};
    if (setup.segments && !setup.task) world.resizableSetup = std::make_shared<Setup>(setup);
    return;
  }

  const std::shared_ptr<const Task> resized =
      world.task->withSegments(setup.segments.value_or(kDefaultSegments));
  if (resized) world.task = resized;
  if (resized || setup.task->function) world.resizableSetup = std::make_shared<Setup>(setup);
  world.tissue.segmentation = world.task->segmentation();
  const uint32_t own = world.tissue.segmentation.segments;
  if (!setup.segments || own == segments) return;
  if (own > 0)
    throw Error(fmt::format("the task's columns are for {}, and the tissue has {}", counted(own, "segment"),
                            segments),
                "leave out `segments`, or give rows of that size");
  throw Error("the tissue has segments, and the task has no arrays",
              "give a task such as `parity-n`, or name the columns as in `spt0[0]`, `spt0[1]`");
}

void placePeriphery(const Setup& setup, ir::Periphery named, LatticeWorld& world) {
  Tissue& tissue = world.tissue;
  const bool isLone = tissue.segmentation.hasLoneActuator;
  world.sensorNames = nameCells(setup.sensors, world, ir::Kind::SensorType, named.sensors);
  world.actuatorNames =
      nameCells(setup.actuators, world, ir::Kind::ActuatorType, isLone ? 1 : named.actuators);
  tissue.sensors = world.sensorNames.size();
  tissue.actuators = world.actuatorNames.size();
  if (world.task && (world.task->sensors() != tissue.sensors || world.task->actuators() != tissue.actuators))
    throw setup.task->origin.error(fmt::format(
        "the task needs {} and {}, but the world has {} and {}", counted(world.task->sensors(), "sensor"),
        counted(world.task->actuators(), "actuator"), tissue.sensors, tissue.actuators));
  if (isLone && tissue.actuators != 1)
    throw Error(fmt::format("`lone_actuator` is for a world with one actuator, and this one has {}",
                            tissue.actuators));

  if (tissue.isSegmented() && setup.layout == Layout::Grid)
    throw Error("a segmented tissue has a layout of its own", "leave out `layout`");
  tissue.size = sizeOfWorld(setup, world);
  if (!tissue.isSegmented()) {
    tissue.layout = layoutFor(setup, tissue.sensors, tissue.actuators);
    fitLayout(setup, tissue);
  }
  tissue.validate(setup.sizeOrigin);
}

TableTiming tableTimingOf(const Setup& setup) {
  TableTiming timing = setup.timing.value_or(TableTiming{});
  timing.isShownTwice =
      timing.regrow || (setup.injuries && std::ranges::any_of(*setup.injuries, &Injury::followsTable));
  return timing;
}

void placeInjuries(const Setup& setup, LatticeWorld& world) {
  Tissue& tissue = world.tissue;
  const auto* table = dynamic_cast<const TableTask*>(world.task.get());
  if (table != nullptr && table->timing().isShownTwice) world.tablePhases = phasesOf(*table);
  tissue.injuries = setup.injuries.value_or(std::vector<Injury>());
  for (Injury& injury : tissue.injuries) {
    if (injury.followsTable && table == nullptr)
      throw Error("an injury needs a `step`, unless the task is a truth table for it to follow");
    if (injury.followsTable)
      injury.step = std::min(table->timing().warmup + table->stepsInShowing(), kMaxSteps);
    if (injury.first.x >= tissue.size.width || injury.first.y >= tissue.size.height)
      throw Error(fmt::format("the injury at step {} lies outside the tissue of {}x{}", injury.step,
                              tissue.size.width, tissue.size.height));
  }
  std::ranges::stable_sort(tissue.injuries, {}, &Injury::step);
}

}  // namespace neurula
