// A data set as the keys of a world file.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/data/cells.hpp"
#include "runtime/data/data_set.hpp"
#include "runtime/tables/toml_text.hpp"

namespace neurula {
namespace {

/// TOML's integers have 64 bits, so every number is written as a float.
std::string tomlFloat(double value) {
  const std::string text = fmt::to_string(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string columnToToml(const ColumnEncoding& column, bool isInput) {
  std::string toml = "  { name = " + tomlString(column.name);
  std::vector<std::string> items;
  std::ranges::transform(column.scale, std::back_inserter(items), tomlFloat);
  std::ranges::transform(column.categories, std::back_inserter(items), tomlString);
  if (!items.empty())
    toml += fmt::format(", {} = [{}]", column.scale.empty() ? "categories" : "scale", fmt::join(items, ", "));
  if (isInput && column.sensors() == 1) toml += ", missing = " + tomlFloat(column.missing);
  if (!column.unit.empty()) toml += ", unit = " + tomlString(column.unit);
  return toml + " },\n";
}

/// A column's cells, ready to be written.
class StoredColumn {
 public:
  StoredColumn(const DataTable& table, const ColumnEncoding& encoding) {
    const DataColumn& column = table.column(encoding.name);
    if (!encoding.categories.empty()) {
      converted_ = column.asTexts();
      for (std::string& label : converted_.labels) label = csvCell(label);
    } else if (column.isText()) {
      converted_.numbers = table.numbersOf(column, encoding.unit);
    } else {
      original_ = &column;
    }
  }

  void append(size_t row, std::string& csv) const {
    const DataColumn& column = original_ == nullptr ? converted_ : *original_;
    if (column.isText()) {
      csv += column.text(row);
    } else if (!std::isnan(column.numbers[row])) {
      fmt::format_to(std::back_inserter(csv), FMT_COMPILE("{}"), column.numbers[row]);
    }
  }

 private:
  const DataColumn* original_ = nullptr;
  DataColumn converted_;
};

}  // namespace

std::string DataSet::rowsAsCsv() const {
  std::vector<StoredColumn> columns;
  std::string csv;
  for (const ColumnEncoding& input : encoding_.inputs) {
    columns.emplace_back(*table_, input);
    csv += csvCell(input.name) + ',';
  }
  columns.emplace_back(*table_, encoding_.target);
  csv += csvCell(encoding_.target.name) + '\n';
  for (size_t row = 0; row < targets_.size(); ++row) {
    if (std::isnan(targets_[row])) continue;
    for (const StoredColumn& column : columns) {
      column.append(row, csv);
      csv += ',';
    }
    csv.back() = '\n';
  }
  return csv;
}

std::string DataSet::listOf(std::span<const uint32_t> rows) const {
  constexpr size_t kNumbersInLine = 12;
  std::string list = "[";
  for (size_t row = 0, number = 0, listed = 0; listed < rows.size(); ++row) {
    number += std::isnan(targets_[row]) ? 0 : 1;
    if (row == rows[listed])
      list += fmt::format("{} {},", listed++ % kNumbersInLine == 0 ? "\n " : "", number);
  }
  return list + (rows.empty() ? "]" : "\n]");
}

std::string DataSet::toToml() const {
  std::string toml =
      fmt::format("target = {}\nholdout = {}\n", tomlString(encoding_.target.name), holdoutShare_);
  if (seed_) toml += fmt::format("seed = {}\n", *seed_);
  toml += "columns = [\n";
  for (const ColumnEncoding& input : encoding_.inputs) toml += columnToToml(input, true);
  toml += columnToToml(encoding_.target, false) + "]\n";
  toml += fmt::format("held_out_rows = {}\nvalidation_rows = {}\ndata = ", listOf(split_.holdout),
                      listOf(split_.validation));
  toml += tomlLines(rowsAsCsv());
  return std::move(toml) + '\n';
}

}  // namespace neurula
