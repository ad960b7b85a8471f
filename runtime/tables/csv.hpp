#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/source.hpp"

struct csv_parser;

namespace neurula {

/// Splits the lines of a source into trimmed, unquoted cells.
class CsvLines {
 public:
  explicit CsvLines(const Source& source);
  ~CsvLines();

  /// The cells stay valid until the next call.
  std::span<const std::string> split(uint32_t line, char separator);
  /// Where a cell of the last line stands. Past the last cell, it is the end of the line.
  Span spanOf(size_t cell) const;

 private:
  const Source& source_;
  std::unique_ptr<csv_parser> parser_;
  std::vector<std::string> cells_;
  Span line_;
  char separator_ = ',';
};

}  // namespace neurula
