#include "runtime/tables/csv.hpp"

#include <csv.h>

#include <algorithm>

#include "support/text.hpp"

namespace neurula {

CsvReader::CsvReader(const Source& source) : source_(source), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  // By default libcsv skips tabs too, but a tab may be the separator.
  csv_set_space_func(parser_.get(), [](unsigned char c) { return c == ' ' ? 1 : 0; });
}

CsvReader::~CsvReader() { csv_free(parser_.get()); }

std::span<const std::string> CsvReader::read(uint32_t line, char separator) {
  constexpr uint32_t kMostLines = 100;
  const auto addCell = [](void* text, size_t length, void* reader) {
    const std::string_view cell(static_cast<const char*>(text), length);
    static_cast<CsvReader*>(reader)->cells_.emplace_back(trim(cell));
  };
  const auto endRecord = [](int /*lineEnd*/, void* reader) {
    static_cast<CsvReader*>(reader)->isClosed_ = true;
  };
  const auto feed = [&](std::string_view text) {
    if (csv_parse(parser_.get(), text.data(), text.size(), addCell, endRecord, this) != text.size())
      throw std::bad_alloc();
  };

  record_ = source_.line(line);
  separator_ = separator;
  cells_.clear();
  isClosed_ = false;
  csv_set_delim(parser_.get(), separator);
  const uint32_t end = std::min(line + kMostLines, source_.lineCount());
  for (nextLine_ = line; !isClosed_ && nextLine_ < end; ++nextLine_) {
    feed(source_.text(source_.line(nextLine_)));
    feed("\n");
    record_.end = source_.line(nextLine_).end;
  }
  if (!isClosed_) csv_fini(parser_.get(), addCell, nullptr, this);
  return cells_;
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
