#include "runtime/world/task_reader.hpp"

#include "runtime/tasks/pattern.hpp"
#include "runtime/world/data_reader.hpp"
#include "runtime/world/world_keys.hpp"
#include "support/numbers.hpp"

namespace neurula {
namespace {

/// A value of several lines is the CSV itself, and one of a single line is a path.
SourcePtr readCsv(const TomlReader& toml, const toml::node& node, const std::optional<Path>& folder,
                  size_t limitInMiB) {
  std::string value = toml.text(node);
  if (value.find('\n') == std::string::npos) {
    if (!folder) toml.fail(node, "this world may name no file", "put the rows themselves here");
    const Path path = *folder / value;
    if (std::error_code absent; !std::filesystem::exists(path, absent))
      toml.fail(node, fmt::format("there is no file {}", printable(path.string())));
    return readSource(path, limitInMiB);
  }
  const auto breaks = static_cast<uint32_t>(std::ranges::count(value, '\n'));
  const uint32_t firstLine = std::max(node.source().end.line, node.source().begin.line + breaks) - breaks;
  return std::make_shared<Source>(toml.source()->name(), std::move(value), firstLine);
}

Phase::Row readRow(const TomlReader& toml, const toml::node& node) {
  if (!node.is_table()) toml.fail(node, "expected a row", "write one such as `{ steps = 5, spt0 = 1 }`");
  Phase::Row row;
  toml.readCount(*node.as_table(), "steps", row.steps, 1, kMaxSteps);
  for (const auto& [key, value] : *node.as_table()) {
    if (key == "steps") continue;
    const std::optional<float> level = parseLevel(toml.asWritten(value));
    if (!level) toml.fail(value, fmt::format("{} must be a number from 0 to 1", quote(key.str())));
    row.levels.push_back({std::string(key.str()), *level, toml.originOf(key.source())});
  }
  return row;
}

std::vector<Phase::Row> readTrial(const TomlReader& toml, const toml::node& node) {
  if (!node.is_array() || node.as_array()->empty()) return {readRow(toml, node)};
  std::vector<Phase::Row> trial;
  for (const toml::node& row : *node.as_array()) trial.push_back(readRow(toml, row));
  return trial;
}

Phase readPhase(const TomlReader& toml, const toml::table& table) {
  toml.allowOnly(table, keysOf("task.phase"));
  Phase phase{.origin = toml.originOf(table.source())};
  if (const toml::node* name = table.get("name")) {
    phase.name = toml.text(*name);
    if (!isName(phase.name))
      toml.fail(*name, fmt::format("{} is not a name", quote(phase.name)), "use letters, digits and `_`");
  }
  toml.readCount(table, "repeat", phase.repeats, 1, kMaxSteps);
  if (uint32_t steps = 0; toml.readCount(table, "scored", steps, 1, kMaxSteps)) phase.scoredSteps = steps;
  if (const toml::node* shuffle = table.get("shuffle")) {
    if (!shuffle->is_boolean()) toml.fail(*shuffle, "`shuffle` must be `true` or `false`");
    phase.isShuffled = shuffle->value_or(false);
  }
  if (Phase::Row rest; toml.readCount(table, "steps", rest.steps, 1, kMaxSteps)) phase.trials = {{rest}};
  const toml::array* rows = table.get_as<toml::array>("rows");
  if (table.contains("rows") == table.contains("steps") ||
      (phase.trials.empty() && (rows == nullptr || rows->empty())))
    toml.fail(table, "a phase has either a list of `rows`, or `steps` for a rest",
              "write `rows = [{ steps = 5, spt0 = 1 }, { steps = 10 }]`, or `steps = 60`");
  if (rows != nullptr)
    for (const toml::node& trial : *rows) phase.trials.push_back(readTrial(toml, trial));
  return phase;
}

TaskSource readTaskSource(const TomlReader& toml, const toml::table& task, std::string_view key,
                          const std::optional<Path>& folder) {
  const toml::node& node = *task.get(key);
  if (key == "name") return {.name = toml.text(node), .origin = toml.originOf(node.source())};
  if (key == "pattern") {
    const Origin origin = toml.originOf(node.source());
    return {.origin = origin, .pattern = std::make_shared<PatternTask>(toml.text(node), origin)};
  }
  if (key == "data") return TaskSource::ofData(readCsv(toml, node, folder, kDataLimitInMiB));
  if (key != "phase")
    return {key == "table" ? RowsKind::TruthTable : RowsKind::Schedule,
            readCsv(toml, node, folder, kScheduleLimitInMiB)};
  TaskSource source;
  for (const toml::table* phase : toml.tables(task, key)) source.phases.push_back(readPhase(toml, *phase));
  return source;
}

void readTrials(const TomlReader& toml, const toml::table& task, Setup& setup) {
  if (uint64_t episodes = 0; toml.readCount(task, "episodes", episodes, 1, kMaxSteps)) {
    setup.episodes = episodes;
    setup.episodesOrigin = toml.originOf(task.get("episodes")->source());
  }
  const bool hasData = task.contains("data");
  for (const std::string_view key : kDataKeys)
    if (task.contains(key) && !hasData)
      toml.fail(*task.get(key), fmt::format("`{}` applies only to a task with `data`", key));
  for (const std::string_view key : {"warmup", "scored", "min_rows", "regrow"}) {
    if (task.contains(key) && hasData)
      toml.fail(*task.get(key), fmt::format("`{}` does not apply to `data`", key),
                "the organism grows until `tissue.adult_at`, and each row is scored once, on the last step "
                "of its `hold`");
  }
  setup.data = readDataOptions(toml, task);
}

}  // namespace

void readTask(const TomlReader& toml, const toml::table& task, const std::optional<Path>& folder,
              TableTiming inherited, Setup& setup) {
  toml.allowOnly(task, keysOf("task"));
  for (const std::string_view key : {"name", "schedule", "table", "phase", "data", "pattern"}) {
    if (!task.contains(key)) continue;
    if (setup.task)
      toml.fail(*task.get(key),
                "a task has only one of `name`, `schedule`, `table`, `phase`, `data` and `pattern`");
    setup.task = readTaskSource(toml, task, key, folder);
  }
  if (uint64_t steps = 0; toml.readCount(task, "steps", steps, 0, kMaxSteps)) setup.steps = steps;
  readTrials(toml, task, setup);

  setup.goal = toml.number(task, "goal");
  if (const toml::node* node = task.get("noise")) {
    setup.noise = parseLevel(toml.asWritten(*node));
    if (!setup.noise) toml.fail(*node, "`noise` must be a number from 0 to 1");
  }
  if (const toml::node* node = task.get("tolerance")) {
    setup.tolerance = parseNumber<float>(toml.asWritten(*node));
    if (!(setup.tolerance > 0) || setup.tolerance > 1)
      toml.fail(*node, "`tolerance` must be a number above 0 and at most 1");
  }

  constexpr uint32_t kLongest = 1'000'000;
  TableTiming timing = inherited;
  timing.hasWarmup |= toml.readCount(task, "warmup", timing.warmup, 0, kLongest);
  timing.hasHold |= toml.readCount(task, "hold", timing.hold, 1, kLongest);
  timing.hasScored |= toml.readCount(task, "scored", timing.scored, 1, timing.hold);
  toml.readCount(task, "min_rows", timing.minRows, 1, kLongest);
  if (uint32_t steps = 0; toml.readCount(task, "regrow", steps, 0, kLongest)) timing.regrow = steps;
  if (std::ranges::none_of(std::array{"warmup", "hold", "scored", "min_rows", "regrow"},
                           [&](std::string_view key) { return task.contains(key); }))
    return;
  if (task.contains("pattern"))
    toml.fail(task, "a pattern has no rows to time", "`steps` says how long it may grow");
  if (task.contains("schedule") || task.contains("phase"))
    toml.fail(task, "`warmup`, `hold`, `scored`, `min_rows` and `regrow` apply to a table, not to a schedule",
              task.contains("phase") ? "each `[[task.phase]]` can have a `scored` of its own" : "");
  timing.scored = std::min(timing.scored, timing.hold);
  setup.timing = timing;
}

}  // namespace neurula
