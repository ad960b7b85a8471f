#include "runtime/data/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "runtime/data/cells.hpp"
#include "runtime/tables/csv.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using Cells = std::span<const std::string>;

constexpr uint32_t kMostLinesOfTitle = 100;
constexpr size_t kMostColumns = 1024;

size_t countFilled(Cells cells) { return cells.size() - std::ranges::count(cells, ""); }

size_t countNumbers(Cells cells) {
  return std::ranges::count_if(
      cells, [](const std::string& cell) { return WrittenNumber::parse(cell).has_value(); });
}

bool namesTotal(const std::string& cell) {
  constexpr std::array<std::string_view, 6> kNames{"total", "totals", "grandtotal", "sum", "summe", "gesamt"};
  return std::ranges::count(kNames, looseName(withoutUnit(cell, ":"))) > 0;
}

bool endsWithSum(std::span<const double> numbers) {
  constexpr double kSlackForRounding = 0.001;
  double sum = 0;
  for (const double number : numbers.first(numbers.size() - 1)) sum += std::isnan(number) ? 0 : number;
  return std::fabs(numbers.back() - sum) < kSlackForRounding * std::fabs(sum);
}

class TableReader {
 public:
  TableReader(const SourcePtr& source, const TableRequest& request)
      : source_(*source), request_(request), csv_(*source), file_{source} {}

  DataTable read() && {
    requireUtf8();
    requireShortLines();
    findHeader();
    const uint32_t firstRow = readHeader();
    chooseColumns();
    refuseRowsAboveHeader();
    readRows(firstRow);
    DataTable table{finishColumns(), file_};
    refuseTotals(table);
    return table;
  }

 private:
  struct Column {
    uint32_t place;
    std::optional<NumberCollector> numbers;  ///< Nothing once a cell has been no number.
    bool keepsTexts;
  };

  [[noreturn]] void failAtLine(uint32_t line, std::string_view message, std::string_view hint = {}) const {
    throw Error(source_, source_.line(line), message, hint);
  }

  void requireUtf8() const {
    const std::string_view text = source_.text();
    for (uint32_t offset = 0; offset < text.size();) {
      const size_t length =
          static_cast<signed char>(text[offset]) > 0 ? 1 : characterLength(text.substr(offset));
      if (length == 0 || text[offset] == 0)
        throw Error(source_, {offset, offset + 1}, "this is not UTF-8 text", "save it as CSV in UTF-8");
      offset += length;
    }
  }

  /// A line's cells take many times its memory, and are split before it is known what the line is.
  void requireShortLines() const {
    constexpr size_t kLongestInMiB = 4;
    for (uint32_t line = 0; line < source_.lineCount(); ++line)
      if (source_.text(source_.line(line)).size() > kLongestInMiB << 20)
        failAtLine(line, fmt::format("this line is over the limit of {} MiB", kLongestInMiB));
  }

  /// The header is the first line that has the most expected names, and is not a title of one cell. Where no
  /// line has any, it is the one with the most texts, so that a message can list them.
  void findHeader() {
    std::set<std::string> expected;
    for (const std::string& name : request_.expected) expected.insert(looseName(name));
    std::pair<size_t, size_t> best;
    for (uint32_t line = 0, looked = 0; line < source_.lineCount() && looked < kMostLinesOfTitle; ++line) {
      if (source_.line(line).empty()) continue;
      ++looked;
      for (const char separator : {',', ';', '\t', '|'}) {
        const Cells cells = csv_.read(line, separator);
        std::set<std::string> found;
        for (const std::string& cell : cells)
          if (std::string name = looseName(cell); !cell.empty() && expected.contains(name))
            found.insert(std::move(name));
        const size_t filled = countFilled(cells);
        const std::pair merit(found.size(),
                              found.empty() ? filled - countNumbers(cells) : std::min<size_t>(filled, 2));
        if (merit <= best) continue;
        best = merit;
        std::tie(file_.headerLine, file_.separator) = std::tie(line, separator);
      }
    }
    if (best.first > 0 || best.second > (expected.empty() ? 0 : 1)) return;
    failAtLine(
        0,
        fmt::format("no line is a header that names {}",
                    expected.empty() ? "the columns" : "the column " + quote(request_.expected.front())),
        "put the columns' names above the first row, with commas, semicolons or tabs between them");
  }

  Cells readRecord(uint32_t line) {
    const Cells cells = csv_.read(line, file_.separator);
    if (csv_.hasOpenQuote()) failAtLine(line, "a quote in this row is never closed");
    return cells;
  }

  /// Returns the line after it.
  uint32_t readHeader() {
    for (const std::string& cell : readRecord(file_.headerLine)) names_.push_back(withSingleSpaces(cell));
    const uint32_t next = csv_.nextLine();
    // R's `write.table` starts each row with its name, and has no cell for that in the header.
    if (next < source_.lineCount()) {
      const Cells first = readRecord(next);
      if (first.size() == names_.size() + 1 && !first.back().empty() &&
          source_.text(source_.line(next)).starts_with('"'))
        names_.insert(names_.begin(), "");
    }
    while (!names_.empty() && names_.back().empty()) names_.pop_back();
    for (size_t place = 0; place < names_.size(); ++place)
      if (names_[place].empty()) names_[place] = fmt::format("Unnamed: {}", place);
    return next;
  }

  void chooseColumns() {
    if (request_.readsOthers && names_.size() > kMostColumns)
      failAtLine(file_.headerLine, fmt::format("{} are over the limit of {}",
                                               counted(names_.size(), "column"), withCommas(kMostColumns)));
    std::set<size_t> places, texts;
    for (size_t place = 0; request_.readsOthers && place < names_.size(); ++place) places.insert(place);
    for (const std::string& name : request_.expected) {
      const std::vector<size_t> found = matchName(name, names_);
      if (found.empty())
        failAtLine(file_.headerLine, fmt::format("there is no column {}", quote(name)),
                   suggestion(name, names_));
      places.insert(found.begin(), found.end());
    }
    for (const std::string& name : request_.asTexts)
      for (const size_t place : matchName(name, names_)) texts.insert(place);
    for (const size_t place : places)
      columns_.push_back({static_cast<uint32_t>(place), NumberCollector(), texts.contains(place)});
  }

  void refuseRowsAboveHeader() {
    for (uint32_t line = 0; line < file_.headerLine; ++line) {
      const Cells cells = csv_.read(line, file_.separator);
      if (countFilled(cells) >= std::max<size_t>(names_.size(), 2) &&
          2 * countNumbers(cells) >= names_.size())
        failAtLine(line, "this row of values stands above the header", "move the header above every row");
    }
  }

  void requireWidth(uint32_t line, Cells cells) const {
    for (size_t place = names_.size(); place < cells.size(); ++place)
      if (!cells[place].empty())
        throw Error(source_, csv_.spanOf(place),
                    fmt::format("{} stands under no column's name", quote(cells[place])),
                    file_.separator == ',' ? "put quotes around a cell that has a comma in it" : "");
    if (!columns_.empty() && cells.size() <= columns_.back().place)
      failAtLine(line,
                 fmt::format("this row has {}, and ends before the column {}", counted(cells.size(), "cell"),
                             quote(names_[cells.size()])),
                 "give it a cell for each column, which may be empty, or remove it");
  }

  void readRows(uint32_t first) {
    size_t emptyRows = 0;
    for (uint32_t line = first; line < source_.lineCount(); line = csv_.nextLine()) {
      const Cells cells = readRecord(line);
      // In a file of one column, pandas writes a missing value as a pair of quotes.
      if (countFilled(cells) == 0 && (names_.size() > 1 || source_.text(source_.line(line)) != "\"\"")) {
        emptyRows += cells.size() > 1 ? 1 : 0;
        continue;
      }
      if (file_.lines.size() == request_.mostRows)
        failAtLine(line, fmt::format("the data pass the limit of {}", counted(request_.mostRows, "row")),
                   "use a part of them");
      requireWidth(line, cells);
      file_.lines.push_back(line);
      file_.emptyRows = emptyRows;
      for (Column& column : columns_)
        if (column.numbers && !column.numbers->add(cells[column.place])) column.numbers.reset();
    }
  }

  /// Columns of texts take a second pass, since any cell may be the first that is no number.
  std::vector<DataColumn> finishColumns() {
    std::set<char> marks;
    for (const Column& column : columns_)
      if (column.numbers && column.numbers->decimalMark() != 0) marks.insert(column.numbers->decimalMark());
    if (marks.size() == 1) file_.decimalMark = *marks.begin();

    std::vector<DataColumn> result(columns_.size());
    std::vector<std::pair<size_t, TextCollector>> texts;
    for (size_t index = 0; index < columns_.size(); ++index) {
      auto& [place, numbers, keepsTexts] = columns_[index];
      const char mark = numbers ? numbers->likelyMark(file_.decimalMark, file_.separator) : '\0';
      if (numbers && !keepsTexts && !numbers->firstWithOtherSign() &&
          (mark != 0 || !numbers->firstAmbiguous())) {
        result[index] = DataColumn::ofNumbers(names_[place], std::move(*numbers).finish(mark));
      } else {
        texts.emplace_back(index, TextCollector());
      }
    }
    for (size_t row = 0; !texts.empty() && row < file_.lines.size(); ++row) {
      const Cells cells = csv_.read(file_.lines[row], file_.separator);
      for (auto& [index, collector] : texts) collector.add(cells[columns_[index].place]);
    }
    for (auto& [index, collector] : texts)
      result[index] = std::move(collector).finish(names_[columns_[index].place]);
    for (size_t index = 0; index < columns_.size(); ++index) result[index].place = columns_[index].place;
    return result;
  }

  /// Refuses a last row that is called a total, and has the sum of a column.
  void refuseTotals(const DataTable& table) {
    if (table.rows() < 3 || std::ranges::none_of(readRecord(file_.lines.back()), namesTotal)) return;
    for (const DataColumn& column : table.columns)
      if (const std::optional<std::vector<double>> numbers = table.findNumbers(column);
          numbers && endsWithSum(*numbers))
        failAtLine(file_.lines.back(), "this row has the totals of the others", "remove it");
  }

  const Source& source_;
  const TableRequest& request_;
  CsvReader csv_;
  DataTable::File file_;
  std::vector<std::string> names_;  ///< Of all the file's columns.
  std::vector<Column> columns_;     ///< Those that are read.
};

}  // namespace

DataTable readTable(const SourcePtr& source, const TableRequest& request) {
  return TableReader(source, request).read();
}

}  // namespace neurula
