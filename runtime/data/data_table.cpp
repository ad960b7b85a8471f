#include "runtime/data/data_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/data/cells.hpp"
#include "runtime/data/unicode.hpp"
#include "runtime/tables/csv.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

/// The numbers of a column of texts, or else what is wrong with one of its cells.
struct TextsAsNumbers {
  std::vector<double> numbers;
  size_t row = 0;
  std::string_view fault, hint;  ///< Empty where all is well.
};

constexpr std::string_view kNoNumber = "which is not a number";
constexpr std::string_view kHintForNoNumber = "correct it, or leave it empty";

TextsAsNumbers readAsNumbers(const DataTable& table, const DataColumn& column, std::string_view unit) {
  NumberCollector collector;
  for (size_t row = 0; row < column.size(); ++row) {
    const std::string& cell = column.text(row);
    if (!collector.add(cell) && !collector.add(withoutUnit(cell, unit)) && !collector.add(categoryKey(cell)))
      return {{}, row, kNoNumber, kHintForNoNumber};
  }
  if (const std::optional<size_t> row = collector.firstWithOtherSign())
    return {{},
            *row,
            "and a row above has another unit",
            "give the whole column in one currency, or all of it with `%`"};
  const char mark = table.file ? collector.likelyMark(table.file->decimalMark, table.file->separator)
                               : collector.likelyMark(0, ',');
  if (const std::optional<size_t> row = collector.firstAmbiguous(); row && mark == 0)
    return {{},
            *row,
            "whose mark could be for decimals or for thousands",
            "write numbers with a decimal point and no separator of thousands, and commas between the cells"};
  return {std::move(collector).finish(mark)};
}

}  // namespace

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

std::vector<std::string> DataTable::names() const {
  std::vector<std::string> names;
  for (const DataColumn& each : columns) names.push_back(each.name);
  return names;
}

std::string DataTable::title() const { return file ? printable(file->source->name()) : "the data"; }

const DataColumn& DataTable::column(std::string_view name) const {
  const std::vector<size_t> found = matchName(name, names());
  if (found.size() == 1) return columns[found.front()];
  const Origin header = file ? Origin{file->source, file->source->line(file->headerLine)} : Origin();
  if (found.empty())
    throw header.error(fmt::format("there is no column {}", quote(name)), suggestion(name, names()));
  throw header.error(fmt::format("the column {} is there twice", quote(name)), "rename one of them");
}

std::optional<std::vector<double>> DataTable::findNumbers(const DataColumn& column) const {
  if (!column.isText()) return column.numbers;
  TextsAsNumbers read = readAsNumbers(*this, column, sharedUnit(column.labels));
  return read.fault.empty() ? std::optional(std::move(read.numbers)) : std::nullopt;
}

std::vector<double> DataTable::numbersOf(const DataColumn& column, std::string_view unit,
                                         std::string_view hint) const {
  const auto refuse = [&](size_t row, std::string_view cell, std::string_view fault, std::string_view cure) {
    return errorAt(row, column, fmt::format("has {}, {}", quote(cell), fault),
                   fmt::format("{}{}", cure, hint));
  };
  if (!column.isText()) {
    for (size_t row = 0; const double number : column.numbers) {
      if (std::fabs(number) > kLargestNumber)
        throw refuse(row, fmt::to_string(number), kNoNumber, kHintForNoNumber);
      ++row;
    }
    return column.numbers;
  }
  TextsAsNumbers read = readAsNumbers(*this, column, unit);
  if (!read.fault.empty()) throw refuse(read.row, column.text(read.row), read.fault, read.hint);
  return std::move(read.numbers);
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
  if (name.starts_with("# ")) name.remove_prefix(1);  // NumPy's `savetxt` writes a header as a comment.
  std::string loose;
  for (const char c : withSingleSpaces(name))
    if (std::string_view(" _.-()").find(c) == std::string_view::npos) loose += c;
  return caseFolded(loose);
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
