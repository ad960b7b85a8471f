#include "runtime/world/data_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "runtime/data/cells.hpp"
#include "runtime/data/data_set.hpp"
#include "runtime/world/world_keys.hpp"
#include "support/settings.hpp"

namespace neurula {
namespace {

std::vector<std::string> namesIn(const TomlReader& toml, const toml::table& table, std::string_view key) {
  std::vector<std::string> names;
  for (const auto& [name, origin] : toml.texts(table, key)) names.push_back(name);
  return names;
}

std::vector<double> readScale(const TomlReader& toml, const toml::node& node, bool isTarget) {
  constexpr size_t kMostKnots = 64;
  std::vector<double> scale;
  if (const toml::array* list = node.as_array())
    for (const toml::node& knot : *list)
      scale.push_back(knot.value<double>().value_or(std::numeric_limits<double>::infinity()));
  const auto isUsable = [](double value) { return std::fabs(value) <= kLargestNumber; };
  if (scale.size() < 2 || scale.size() > (isTarget ? 2 : kMostKnots) ||
      !std::ranges::all_of(scale, isUsable) ||
      std::ranges::adjacent_find(scale, std::greater_equal()) != scale.end())
    toml.fail(node, fmt::format("`scale` must be a list of {} rising numbers",
                                isTarget ? "two" : fmt::format("2 to {}", kMostKnots)));
  return scale;
}

ColumnEncoding readColumnEncoding(const TomlReader& toml, const toml::table& table, std::string_view target) {
  toml.allowOnly(table, keysOf("task.columns"));
  if (!table.contains("name")) toml.fail(table, "a column needs a `name`");
  ColumnEncoding column{.name = toml.text(*table.get("name")),
                        .categories = namesIn(toml, table, "categories"),
                        .missing = toml.number(table, "missing").value_or(0)};
  if (const toml::node* unit = table.get("unit")) column.unit = toml.text(*unit);
  if (const toml::node* scale = table.get("scale"))
    column.scale = readScale(toml, *scale, column.name == target);
  if (!table.contains("categories")) return column;
  std::set<std::string> keys;
  std::ranges::transform(column.categories, std::inserter(keys, keys.end()), categoryKey);
  if (keys.size() < 2 || keys.size() < column.categories.size() || !column.scale.empty())
    toml.fail(table, "a column has either a `scale`, or two or more different `categories`");
  if (column.missing < 0 || column.missing > 1)
    toml.fail(*table.get("missing"), "with `categories`, `missing` must be a level from 0 to 1");
  return column;
}

std::shared_ptr<const Encoding> readEncoding(const TomlReader& toml, const toml::table& task,
                                             const std::optional<std::string>& target) {
  const toml::node& node = *task.get("columns");
  const auto encoding = std::make_shared<Encoding>();
  std::set<std::string> names;
  for (const toml::table* table : toml.tables(task, "columns")) {
    ColumnEncoding column = readColumnEncoding(toml, *table, target.value_or(""));
    if (!names.insert(column.name).second)
      toml.fail(*table, fmt::format("the column {} is there twice", quote(column.name)));
    (column.name == target ? encoding->target : encoding->inputs.emplace_back()) = std::move(column);
  }
  if (!target || !names.contains(*target) || encoding->inputs.empty())
    toml.fail(node, "`columns` must have the one that `target` names, and at least one other");
  if (encoding->sensors() > Encoding::kMostSensors || encoding->actuators() > Encoding::kMostClasses)
    toml.fail(node, fmt::format("the limits are {} inputs and {} classes", Encoding::kMostSensors,
                                Encoding::kMostClasses));
  return encoding;
}

/// Rows as a world numbers them, from 1. The result counts from 0, and rises.
std::vector<uint32_t> readRowNumbers(const TomlReader& toml, const toml::table& task, std::string_view key) {
  const toml::array* list = task.get_as<toml::array>(key);
  if (list == nullptr)
    toml.fail(task.contains(key) ? *task.get(key) : task,
              "`held_out_rows` and `validation_rows` must both be lists of rows' numbers",
              "leave out both, to have the rows drawn");
  std::vector<uint32_t> rows;
  for (const toml::node& number : *list) rows.push_back(toml.count(number, key, 1, DataSet::kMostRows) - 1);
  std::ranges::sort(rows);
  return rows;
}

std::shared_ptr<const ListedRows> readListedRows(const TomlReader& toml, const toml::table& task) {
  ListedRows listed{readRowNumbers(toml, task, "validation_rows"),
                    readRowNumbers(toml, task, "held_out_rows"),
                    toml.originOf(task.get("held_out_rows")->source())};
  for (const uint32_t row : listed.validation)
    if (std::ranges::binary_search(listed.holdout, row))
      throw listed.origin.error(
          fmt::format("row {} cannot both validate and be held out", withCommas(row + 1)));
  return std::make_shared<ListedRows>(std::move(listed));
}

}  // namespace

DataOptions readDataOptions(const TomlReader& toml, const toml::table& task) {
  DataOptions options{.holdout = toml.number(task, "holdout"),
                      .ignored = namesIn(toml, task, "ignore"),
                      .categories = namesIn(toml, task, "categories"),
                      .numbers = namesIn(toml, task, "numbers")};
  if (const toml::node* target = task.get("target"); target != nullptr && !target->is_array())
    options.target = toml.text(*target);
  if (options.holdout && (options.holdout < 0 || options.holdout > DataOptions::kLargestHoldout))
    toml.fail(*task.get("holdout"),
              fmt::format("`holdout` must be a share from 0 to {}", DataOptions::kLargestHoldout));
  if (uint64_t seed = 0; toml.readCount(task, "seed", seed, 0, DataOptions::kLargestSeed))
    options.seed = seed;
  if (const toml::node* node = task.get("missing_target"))
    options.requiresTarget = parseChoice({"missing_target", toml.text(*node), toml.originOf(node->source())},
                                         DataOptions::kMissingTargetChoices) == 1;
  if (task.contains("columns")) options.encoding = readEncoding(toml, task, options.target);
  if (task.contains("held_out_rows") || task.contains("validation_rows"))
    options.listed = readListedRows(toml, task);
  return options;
}

}  // namespace neurula
