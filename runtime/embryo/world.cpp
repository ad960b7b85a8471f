#include "runtime/embryo/world.hpp"

#include <cmath>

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

bool isFor(const Setup& setup) {
  return setup.embryo || (setup.task && equalsIgnoringCase(setup.task->name, World::kBuiltInTask));
}

World resolve(const Setup& setup) {
  const bool hasTable = setup.task && setup.task->kind == RowsKind::TruthTable;
  if (setup.size || setup.sensors || setup.actuators || setup.timing || setup.steps ||
      !setup.injuries.value_or(std::vector<Injury>()).empty())
    throw Error("an embryo's world has no tissue, timing, steps or injuries", "see `[embryo]` in the manual");
  if (setup.task && !hasTable && !equalsIgnoringCase(setup.task->name, World::kBuiltInTask))
    throw setup.task->origin.error("an embryo's task is `what-where`, or a `table` of patterns");

  World world{.hasOwnPatterns = hasTable};
  for (const Assignment& setting : setup.settings) Settings::table().assign(world.settings, setting);
  const EmbryoArrays arrays = setup.embryo.value_or(EmbryoArrays());
  world.inputArray = arrays.inputs.value_or(world.inputArray);
  world.outputArrays = arrays.outputs.value_or(world.outputArrays);
  checkArrays(world, arrays.origin);
  if (hasTable) {
    world.patterns = readPatterns(*setup.task, world);
    if (setup.task->csv) world.taskFile = setup.task->csv->name();
  } else if (world.inputArray == World().inputArray && world.outputArrays == World().outputArrays) {
    world.patterns = whatAndWhere();
  } else {
    throw arrays.origin.error("`what-where` needs inputs of 5x5 and two outputs of 3x3",
                              "give a `table` of patterns for these arrays");
  }
  return world;
}

std::string toToml(const World& world) {
  const auto quoted = [](Size array) { return fmt::format("\"{}x{}\"", array.width, array.height); };
  std::string toml =
      fmt::format("version = 1\n\n[embryo]\ninputs = {}\noutputs = [{}]\n", quoted(world.inputArray),
                  fmt::join(world.outputArrays | std::views::transform(quoted), ", "));
  for (const Assignment& setting : Settings::table().valuesOf(world.settings))
    toml += fmt::format("{0} = {2}{1}{2}\n", setting.name, setting.value, setting.name == "cost" ? "\"" : "");
  if (!world.hasOwnPatterns) return toml + fmt::format("\n[task]\nname = \"{}\"\n", World::kBuiltInTask);

  toml += fmt::format("\n[task]\ntable = '''\n{},{}\n", fmt::join(columnNames("in", world.inputs()), ","),
                      fmt::join(columnNames("out", world.outputs()), ","));
  for (size_t row = 0; row < world.patterns.size(); ++row)
    toml += fmt::format("{},{}\n", fmt::join(world.patterns.inputs(row), ","),
                        fmt::join(world.patterns.expected(row), ","));
  return toml + "'''\n";
}

}  // namespace neurula::embryo
