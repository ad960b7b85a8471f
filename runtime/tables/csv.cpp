#include "runtime/tables/csv.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace neurula {
namespace {

/// Tabs stay, since a tab may be the separator.
std::string_view afterSpaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

/// Moves the text before the first `end` out of `text`. Without an `end`, that is all of it.
std::string_view takeUntil(char end, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

std::span<const std::string> CsvReader::read(uint32_t line, char separator) {
  record_ = source_.line(line);
  separator_ = separator;
  cells_.clear();
  isClosed_ = true;
  nextLine_ = line + 1;

  std::string_view rest = afterSpaces(source_.text(record_));
  if (rest.empty()) return cells_;
  while (true) {
    if (rest.starts_with('"')) {
      cells_.emplace_back(trim(takeQuotedCell(rest, line)));
    } else {
      cells_.emplace_back(trim(takeUntil(separator, rest)));
    }
    if (rest.empty()) return cells_;
    rest = afterSpaces(rest.substr(1));
  }
}

std::string CsvReader::takeQuotedCell(std::string_view& rest, uint32_t firstLine) {
  constexpr uint32_t kMostLines = 100;
  rest.remove_prefix(1);
  for (std::string cell;;) {
    cell += takeUntil('"', rest);
    if (rest.empty()) {
      cell += '\n';
      isClosed_ = nextLine_ < std::min(firstLine + kMostLines, source_.lineCount());
      if (!isClosed_) return cell;
      const Span next = source_.line(nextLine_++);
      record_.end = next.end;
      rest = source_.text(next);
    } else if (const std::string_view after = afterSpaces(rest.substr(1));
               after.empty() || after.front() == separator_) {
      rest = after;
      return cell;
    } else {
      // A quote within a cell is meant to be doubled, but people also leave it single.
      cell += '"';
      rest.remove_prefix(rest.starts_with("\"\"") ? 2 : 1);
    }
  }
}

Span CsvReader::spanOf(size_t cell) const {
  const std::string_view text = source_.text(record_);
  Span span;
  for (size_t index = 0; index <= cell; ++index) {
    if (index >= cells_.size()) return {record_.end, record_.end};
    const size_t after = index == 0 ? 0 : std::min(text.find(separator_, span.end), text.size() - 1) + 1;
    const size_t found = text.find(cells_[index], after);
    span = found == std::string_view::npos ? Span{uint32_t(after), uint32_t(after)}
                                           : Span{uint32_t(found), uint32_t(found + cells_[index].size())};
  }
  return {record_.begin + span.begin, record_.begin + span.end};
}

}  // namespace neurula
