#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/source.hpp"

namespace neurula {

/// Splits a source into records of trimmed, unquoted cells. A record is one line, unless a quoted cell in it
/// has line breaks.
class CsvReader {
 public:
  explicit CsvReader(const Source& source) : source_(source) {}

  /// Reads the record that starts on `line`, counted from 0. The cells stay valid until the next call.
  std::span<const std::string> read(uint32_t line, char separator);

  // These are about the record that was read last.

  /// Whether it opens a quote that is not closed within a hundred lines.
  bool hasOpenQuote() const { return !isClosed_; }
  /// The line on which the next record starts.
  uint32_t nextLine() const { return nextLine_; }
  /// Where a cell stands. Past the last cell, it is the end of the record.
  Span spanOf(size_t cell) const;

 private:
  /// Unquotes the cell that `rest` starts with, and leaves in `rest` what follows it on its last line.
  std::string takeQuotedCell(std::string_view& rest, uint32_t firstLine);

  const Source& source_;
  std::vector<std::string> cells_;
  Span record_;
  uint32_t nextLine_ = 0;
  char separator_ = ',';
  bool isClosed_ = true;
};

}  // namespace neurula
