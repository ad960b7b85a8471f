#pragma once

#include "runtime/data/data_table.hpp"

namespace neurula {

/// What a caller knows of a CSV file's columns. Names are matched by `matchName`.
struct TableRequest {
  std::vector<std::string> expected;  ///< The header is the line that has the most of these.
  bool readsOthers = true;            ///< Whether the table also gets the columns that are not expected.
  std::vector<std::string> asTexts;   ///< These keep their spelling, even where every cell is a number.
  size_t mostRows = ~size_t{0};
};

/// Reads a CSV file as people save it: with commas, semicolons or tabs, a title, empty rows and decimal
/// commas. A column is one of numbers if each of its cells is a number or missing. One with no name is called
/// as pandas calls it, such as `Unnamed: 0`. Throws a located `Error` for what is wrong or ambiguous.
DataTable readTable(const SourcePtr& source, const TableRequest& request);

}  // namespace neurula
