#include "runtime/tables/csv.hpp"

#include <csv.h>

#include "support/text.hpp"

namespace neurula {

CsvLines::CsvLines(const Source& source) : source_(source), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), 0);
  csv_set_space_func(parser_.get(),
                     [](unsigned char c) { return c == ' ' ? 1 : 0; });  // A tab may be the separator.
}

CsvLines::~CsvLines() { csv_free(parser_.get()); }

std::span<const std::string> CsvLines::split(uint32_t line, char separator) {
  line_ = source_.line(line);
  separator_ = separator;
  cells_.clear();
  const auto addCell = [](void* text, size_t length, void* cells) {
    static_cast<std::vector<std::string>*>(cells)->emplace_back(
        trim({static_cast<const char*>(text), length}));
  };
  const std::string_view text = source_.text(line_);
  csv_set_delim(parser_.get(), separator);
  if (csv_parse(parser_.get(), text.data(), text.size(), addCell, nullptr, &cells_) != text.size())
    throw std::bad_alloc();
  csv_fini(parser_.get(), addCell, nullptr, &cells_);
  return cells_;
}

Span CsvLines::spanOf(size_t cell) const {
  const std::string_view text = source_.text(line_);
  Span span;
  for (size_t index = 0; index <= cell; ++index) {
    if (index >= cells_.size()) return {line_.end, line_.end};
    const size_t after = index == 0 ? 0 : std::min(text.find(separator_, span.end), text.size() - 1) + 1;
    const size_t found = text.find(cells_[index], after);
    span = found == std::string_view::npos ? Span{uint32_t(after), uint32_t(after)}
                                           : Span{uint32_t(found), uint32_t(found + cells_[index].size())};
  }
  return {line_.begin + span.begin, line_.begin + span.end};
}

}  // namespace neurula
