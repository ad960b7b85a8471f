#include "runtime/embryo/world.hpp"

#include <cmath>
#include <map>
#include <ranges>

#include "compiler/ir/optimise.hpp"
#include "runtime/embryo/simulator.hpp"
#include "runtime/tasks/targets.hpp"
#include "support/text.hpp"

namespace neurula::embryo {
namespace {

constexpr uint32_t kBoxSide = 16;
constexpr uint32_t kMostPatterns = 10'000;

/// Rueckl, Cave and Kosslyn's (1989), row by row.
constexpr auto kShapes =
    std::to_array<std::string_view>({"111010010", "101110100", "010111010", "001001111", "110010011",
                                     "101010101", "010101101", "101111000", "011000111"});

Rows whatAndWhere() {
  constexpr size_t kRetina = 25;
  Rows rows{.sensors = kRetina, .actuators = 2 * kShapes.size()};
  for (size_t shape = 0; shape < kShapes.size(); ++shape) {
    for (size_t place = 0; place < kShapes.size(); ++place) {
      rows.steps.push_back(1);
      rows.values.resize(rows.values.size() + rows.sensors + rows.actuators);
      const std::span<float> row = std::span(rows.values).last(rows.sensors + rows.actuators);
      for (size_t pixel = 0; pixel < kShapes[shape].size(); ++pixel)
        row[(place / 3 + pixel / 3) * 5 + place % 3 + pixel % 3] = kShapes[shape][pixel] == '1' ? 1 : 0;
      row[kRetina + shape] = row[kRetina + kShapes.size() + place] = 1;
    }
  }
  return rows;
}

std::vector<std::string> columnNames(std::string_view stem, uint32_t count) {
  std::vector<std::string> names(count);
  for (uint32_t index = 0; index < count; ++index) names[index] = fmt::format("{}{}", stem, index);
  return names;
}

void checkArrays(const World& world, const Origin& origin) {
  const auto count = static_cast<uint32_t>(world.outputArrays.size());
  if (count == 0 || count > ir::kMostOutputArrays)
    throw origin.error(fmt::format("an embryo has from 1 to {} arrays of outputs", ir::kMostOutputArrays));
  const auto check = [&](Size array, uint32_t widest) {
    if (array.width > widest || array.height > kBoxSide)
      throw origin.error(fmt::format("an array of {}x{} does not fit in the box", array.width, array.height),
                         fmt::format("there is room for {}x{}", widest, kBoxSide));
  };
  check(world.inputArray, kBoxSide);
  for (const Size array : world.outputArrays) check(array, kBoxSide / count);
}

Rows readPatterns(const TaskSource& source, const World& world) {
  uint32_t outputs = 0;
  for (const Size array : world.outputArrays) outputs += array.sites();
  const uint32_t inputs = world.inputArray.sites();
  Rows rows = source.readRows(columnNames("in", inputs), columnNames("out", outputs));
  const Origin origin{source.csv};
  if (rows.sensors != inputs || rows.actuators != outputs)
    throw origin.error(fmt::format("the embryo's arrays need {} and {} in each pattern",
                                   counted(inputs, "input"), counted(outputs, "output")));
  if (rows.size() > kMostPatterns)
    throw origin.error(fmt::format("this is over the limit of {}", counted(kMostPatterns, "pattern")));
  for (size_t row = 0; row < rows.size(); ++row) {
    const std::span<const float> targets = rows.expected(row);
    if (const auto gap = std::ranges::find_if(targets, [](float t) { return std::isnan(t); });
        gap != targets.end())
      throw origin.error(fmt::format("pattern {} has no value for `out{}`", row + 1, gap - targets.begin()),
                         "every output needs a target");
  }
  return rows;
}

/// Takes a key of the `[embryo]` table, or a `--set`.
void assign(World& world, const Assignment& setting) {
  if (setting.name == "inputs") {
    world.inputArray = Size::parse(setting.value, setting.origin);
  } else if (setting.name == "outputs") {
    world.outputArrays.clear();
    for (const auto shape : std::views::split(setting.value, ','))
      world.outputArrays.push_back(Size::parse({shape.begin(), shape.end()}, setting.origin));
  } else {
    Settings::table().assign(world.settings, setting);
  }
}

}  // namespace

SettingsTable<Settings> Settings::table() {
  static constexpr auto kCosts = std::to_array<std::string_view>({"ce", "sse"});
  static constexpr auto kSettings = std::to_array<Setting<Settings>>({
      {"dendrite_distance", &Settings::dendriteDistance, {0, 32}},
      {"cost", &Settings::cost, {}, kCosts},
      {"soft_targets", &Settings::softTargets},
      {"epochs", &Settings::epochs, {1, 10'000}},
      {"growth_steps", &Settings::growthSteps, {0, 200}},
  });
  return SettingsTable<Settings>(kSettings);
}

uint32_t World::arrayOf(uint32_t output) const {
  uint32_t array = 0;
  for (; output >= outputArrays[array].sites(); ++array) output -= outputArrays[array].sites();
  return array;
}

ModelSyntax syntax() {
  std::vector<std::string> keys = Settings::table().names();
  keys.insert(keys.end(), {"inputs", "outputs"});
  const auto check = [](const Assignment& setting) {
    World trial;
    assign(trial, setting);
  };
  return {"embryo", std::move(keys), check, World::kMeasureNames};
}

World resolve(const Setup& setup) {
  const bool hasTable = setup.task && setup.task->kind == RowsKind::TruthTable && !setup.task->isData;
  if (setup.size || setup.segments || setup.adultAt || setup.episodes || setup.sensors || setup.actuators ||
      setup.timing || setup.steps || setup.goal || !setup.injuries.value_or(std::vector<Injury>()).empty())
    throw Error("an embryo's world has no tissue, timing, steps, goal or injuries",
                "see `[embryo]` in the manual");
  if (!setup.data.isEmpty()) throw Error("an embryo's task cannot be a data set");
  if (setup.task && !hasTable && !equalsIgnoringCase(setup.task->name, World::kBuiltInTask))
    throw setup.task->origin.error("an embryo's task is `what-where`, or a `table` of patterns");

  World world;
  for (const Assignment& setting : setup.settings) assign(world, setting);
  checkArrays(world, setup.modelTableOrigin);
  if (hasTable) {
    world.patterns = readPatterns(*setup.task, world);
    world.tableName = setup.task->csv ? setup.task->csv->name() : "the table";
  } else if (world.inputArray == World().inputArray && world.outputArrays == World().outputArrays) {
    world.patterns = whatAndWhere();
  } else {
    throw setup.modelTableOrigin.error("`what-where` needs inputs of 5x5 and two outputs of 3x3",
                                       "give a `table` of patterns for these arrays");
  }
  world.givenTolerance = setup.tolerance;
  world.goal = {.tolerances = tolerancesFor(&world.patterns, world.outputs(), setup.tolerance),
                .expectations = setup.expectations};
  return world;
}

double World::workInLife() const {
  constexpr double kWorkForPattern = 60;
  return kWorkForPattern * static_cast<double>(patterns.size()) * settings.epochs;
}

std::unique_ptr<const neurula::Executable> World::compile(const ir::Genome& genome, const Engine& engine,
                                                          uint64_t /*lives*/) const {
  return std::make_unique<Executable>(optimise(genome, ir::Observed::State), engine);
}

std::unique_ptr<neurula::Simulator> World::makeSimulator(const SimulatorOptions& /*options*/) const {
  return std::make_unique<Simulator>(asEmbryo(*this));
}

std::string World::toToml(std::string_view parent) const {
  const auto quoted = [](Size array) { return fmt::format("\"{}x{}\"", array.width, array.height); };
  std::string toml = fmt::format("\n[{}embryo]\ninputs = {}\noutputs = [{}]\n", parent, quoted(inputArray),
                                 fmt::join(outputArrays | std::views::transform(quoted), ", "));
  for (const Assignment& setting : Settings::table().valuesOf(settings))
    toml += fmt::format("{0} = {2}{1}{2}\n", setting.name, setting.value, setting.name == "cost" ? "\"" : "");
  toml += fmt::format("\n[{}task]\n", parent);
  if (givenTolerance) toml += fmt::format("tolerance = {}\n", *givenTolerance);
  if (tableName.empty()) return toml + fmt::format("name = \"{}\"\n", kBuiltInTask);

  toml += fmt::format("table = '''\n{},{}\n", fmt::join(columnNames("in", inputs()), ","),
                      fmt::join(columnNames("out", outputs()), ","));
  for (size_t row = 0; row < patterns.size(); ++row)
    toml +=
        fmt::format("{},{}\n", fmt::join(patterns.inputs(row), ","), fmt::join(patterns.expected(row), ","));
  return toml + "'''\n";
}

// Fitness is the share of the patterns that are right, and a constant gets those that have the commonest
// targets.
std::optional<ConstantBaseline> World::constantBaseline() const {
  std::optional<ConstantBaseline> baseline =
      surveyTargets(Schedule(patterns), patterns.size(), goal.tolerances).baseline;
  if (!baseline) return std::nullopt;
  std::map<std::vector<float>, double> counts;
  double most = 0;
  for (size_t row = 0; row < patterns.size(); ++row)
    most = std::max(most, ++counts[{patterns.expected(row).begin(), patterns.expected(row).end()}]);
  baseline->fitness = most / static_cast<double>(patterns.size());
  return baseline;
}

void World::requireSolvable() const {
  if (!goal.expectations) requireConsistent(patterns, goal.tolerances, tableName);
}

}  // namespace neurula::embryo
