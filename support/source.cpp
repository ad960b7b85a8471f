#include "support/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace neurula {
namespace {
constexpr size_t kCountInterval = 1024;
}  // namespace

Source::Source(std::string name, std::string text, uint32_t firstLine)
    : name_(std::move(name)),
      text_(std::move(text)),
      firstLine_(firstLine),
      lineStarts_{0},
      characterCounts_{0} {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
  for (uint32_t i = 0; i < text_.size(); ++i)
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) lineStarts_.push_back(i + 1);
  for (size_t start = 0; start + kCountInterval <= text_.size(); start += kCountInterval)
    characterCounts_.push_back(characterCounts_.back() + countCharacters({&text_[start], kCountInterval}));
}

uint32_t Source::lineOf(uint32_t offset) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin() - 1);
}

Span Source::line(uint32_t index) const {
  Span span{lineStarts_[index], index + 1 < lineCount() ? lineStarts_[index + 1] : uint32_t(text_.size())};
  while (!span.empty() && (text_[span.end - 1] == '\n' || text_[span.end - 1] == '\r')) --span.end;
  return span;
}

size_t Source::charactersBefore(uint32_t offset) const {
  const size_t interval = offset / kCountInterval;
  return characterCounts_[interval] +
         countCharacters(text().substr(interval * kCountInterval, offset % kCountInterval));
}

Location Source::locate(uint32_t offset) const {
  const uint32_t index = lineOf(offset);
  const size_t column = charactersBefore(offset) - charactersBefore(lineStarts_[index]);
  return {index + firstLine_, static_cast<uint32_t>(column) + 1};
}

uint32_t Source::offsetOf(Location location) const {
  const Span span = line(std::min(std::max(location.line, firstLine_) - firstLine_, lineCount() - 1));
  const size_t wanted = charactersBefore(span.begin) + std::max(location.column, 1U) - 1;
  // The walk starts from the last running count before the character, so that it is short on any line.
  const size_t interval = std::ranges::upper_bound(characterCounts_, wanted) - characterCounts_.begin() - 1;
  uint32_t offset = std::clamp<size_t>(interval * kCountInterval, span.begin, span.end);
  for (size_t seen = charactersBefore(offset); offset < span.end; ++offset)
    if (!isContinuationByte(text_[offset]) && seen++ == wanted) break;
  return offset;
}

std::string excerpt(const Source& source, Span span) {
  constexpr uint32_t kReach = 100;
  const Span line = source.line(source.lineOf(span.begin));
  span.begin = std::min(span.begin, line.end);
  const Span shown{span.begin - std::min(span.begin - line.begin, kReach),
                   std::min(line.end, span.begin + kReach)};
  span.end = std::clamp(span.end, span.begin, shown.end);

  const size_t indent = countCharacters(printable(source.text({shown.begin, span.begin})));
  const size_t carets = std::max<size_t>(1, countCharacters(printable(source.text(span))));
  return fmt::format("{:>5} | {}\n{:>5} | {:{}}{:^>{}}\n", source.locate(span.begin).line,
                     printable(source.text(shown)), "", "", indent, "", carets);
}

}  // namespace neurula
