#include "runtime/data/data_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/data/cells.hpp"
#include "runtime/tables/csv.hpp"
#include "support/text.hpp"

namespace neurula {

DataColumn DataColumn::ofNumbers(std::string_view name, std::vector<double> numbers) {
  return {withSingleSpaces(name), std::move(numbers)};
}

DataColumn DataColumn::ofTexts(std::string_view name, std::span<const std::string> texts) {
  TextCollector collector;
  for (const std::string& text : texts) collector.add(text);
  return std::move(collector).finish(name);
}

DataColumn DataColumn::asTexts() const {
  if (isText()) return *this;
  TextCollector collector;
  for (const double number : numbers) collector.add(std::isnan(number) ? "" : fmt::to_string(number));
  DataColumn texts = std::move(collector).finish(name);
  texts.place = place;
  return texts;
}

void TextCollector::add(std::string_view cell) {
  const auto [entry, isNew] = codes_.try_emplace(withSingleSpaces(cell), column_.labels.size());
  if (isNew) column_.labels.push_back(entry->first);
  column_.codes.push_back(entry->second);
}

DataColumn TextCollector::finish(std::string_view name) && {
  column_.name = withSingleSpaces(name);
  return std::move(column_);
}

std::string DataTable::title() const { return file ? printable(file->source->name()) : "the data"; }

const DataColumn& DataTable::column(std::string_view name) const {
  std::vector<std::string> names;
  for (const DataColumn& each : columns) names.push_back(each.name);
  const std::vector<size_t> found = matchName(name, names);
  if (found.size() == 1) return columns[found.front()];
  const Origin header = file ? Origin{file->source, file->source->line(file->headerLine)} : Origin();
  if (found.empty())
    throw header.error(fmt::format("there is no column {}", quote(name)), suggestion(name, names));
  throw header.error(fmt::format("the column {} is there twice", quote(name)), "rename one of them");
}

std::vector<double> DataTable::numbersOf(const DataColumn& column, std::string_view hint) const {
  const auto refuse = [&](size_t row, std::string_view cell) {
    return errorAt(row, column, fmt::format("has {}, which is not a number", quote(cell)),
                   fmt::format("correct it, or leave it empty{}", hint));
  };
  if (!column.isText()) {
    for (size_t row = 0; const double number : column.numbers) {
      if (std::fabs(number) > kLargestNumber) throw refuse(row, fmt::to_string(number));
      ++row;
    }
    return column.numbers;
  }
  NumberCollector collector;
  for (size_t row = 0; row < column.size(); ++row)
    if (!collector.add(column.text(row)) && !collector.add(categoryKey(column.text(row))))
      throw refuse(row, column.text(row));
  char mark = file ? file->decimalMark : '\0';
  if (collector.firstAmbiguous(mark) && file && file->separator == ';') mark = ',';
  if (const std::optional<size_t> row = collector.firstAmbiguous(mark))
    throw errorAt(
        *row, column,
        fmt::format("has {}, whose comma could mark decimals or thousands", quote(column.text(*row))),
        "write the column's numbers with a decimal point, and no separator of thousands");
  return std::move(collector).finish(mark);
}

Error DataTable::errorAt(size_t row, const DataColumn& column, std::string_view problem,
                         std::string_view hint) const {
  const std::string message =
      fmt::format("row {} of the column {} {}", withCommas(row + 1), quote(column.name), problem);
  if (!file) return Error(message, hint);
  CsvReader csv(*file->source);
  csv.read(file->lines[row], file->separator);
  return {*file->source, csv.spanOf(column.place), message, hint};
}

std::string looseName(std::string_view name) {
  std::string loose;
  for (const char c : withSingleSpaces(name))
    if (std::string_view(" _.-()").find(c) == std::string_view::npos) loose += toLower(c);
  return loose;
}

std::vector<size_t> matchName(std::string_view wanted, std::span<const std::string> names) {
  std::vector<size_t> found;
  for (size_t index = 0; index < names.size(); ++index)
    if (names[index] == wanted) found.push_back(index);
  const std::string loose = looseName(wanted);
  if (!found.empty() || loose.empty()) return found;
  for (size_t index = 0; index < names.size(); ++index)
    if (looseName(names[index]) == loose) found.push_back(index);
  return found;
}

}  // namespace neurula
