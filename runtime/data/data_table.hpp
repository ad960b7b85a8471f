// A user's table as typed columns, whether it came from a file or from a program's arrays.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "support/error.hpp"

namespace neurula {

/// A column of numbers, or one of texts. A text may still spell a number, or a missing value such as `NA`.
struct DataColumn {
  std::string name;
  std::vector<double> numbers;      ///< By row, with NaN where one is missing. Empty in a column of texts.
  std::vector<std::string> labels;  ///< Each different text once.
  std::vector<uint32_t> codes;      ///< By row: its text, as an index into `labels`.
  uint32_t place = 0;               ///< Which cell of a file's row it is, from 0.

  static DataColumn ofNumbers(std::string_view name, std::vector<double> numbers);
  /// An empty text is a missing value.
  static DataColumn ofTexts(std::string_view name, std::span<const std::string> texts);

  bool isText() const { return !codes.empty(); }
  size_t size() const { return isText() ? codes.size() : numbers.size(); }
  const std::string& text(size_t row) const { return labels[codes[row]]; }
  /// The same column, with any numbers spelled out.
  DataColumn asTexts() const;
};

/// Makes a column of texts, one cell at a time.
class TextCollector {
 public:
  void add(std::string_view cell);
  DataColumn finish(std::string_view name) &&;

 private:
  DataColumn column_;
  std::unordered_map<std::string, uint32_t> codes_;
};

/// Columns that all have the same number of rows.
struct DataTable {
  /// Where in a CSV file the table stands, so that a message can point to a cell.
  struct File {
    SourcePtr source;
    char separator = ',';
    char decimalMark = 0;  ///< 0 where the file does not show it.
    uint32_t headerLine = 0;
    std::vector<uint32_t> lines;  ///< By row, counted from 0.
    size_t emptyRows = 0;         ///< How many rows between those had separators and nothing else.
  };

  std::vector<DataColumn> columns;
  std::optional<File> file;

  size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  std::vector<std::string> names() const;
  /// What messages call it.
  std::string title() const;
  /// The column that `matchName` finds. Throws `Error` where there is none, or there are two.
  const DataColumn& column(std::string_view name) const;
  /// A column's values as numbers, without any unit that they share. It gives nothing where `numbersOf` would
  /// refuse a text.
  std::optional<std::vector<double>> findNumbers(const DataColumn& column) const;
  /// A column's values as numbers, which `unit` may follow. Throws `Error` for a cell that is neither a
  /// number nor missing, or that could be either of two.
  std::vector<double> numbersOf(const DataColumn& column, std::string_view unit = {},
                                std::string_view hint = {}) const;
  /// An error that says "row 3 of the column `x` " and then `problem`, and points to the cell.
  Error errorAt(size_t row, const DataColumn& column, std::string_view problem, std::string_view hint) const;
};

/// A column's name in lower case, without the spaces and the punctuation that programs change in it.
std::string looseName(std::string_view name);

/// The places of the names that equal `wanted`, or where none does, of those with the same `looseName`.
std::vector<size_t> matchName(std::string_view wanted, std::span<const std::string> names);

}  // namespace neurula
