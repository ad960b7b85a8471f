#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace neurula {

/// The bytes [begin, end) of a source.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool empty() const { return begin == end; }
  bool touches(uint32_t offset) const { return begin <= offset && offset <= end; }
  friend auto operator<=>(const Span&, const Span&) = default;
};

/// A place in a source as messages give it. Lines and columns count from 1, and columns count characters.
struct Location {
  uint32_t line = 1;
  uint32_t column = 1;
};

/// A user's text with the name that messages call it by. Lines end in LF, CRLF or CR.
class Source {
 public:
  /// Drops a byte-order mark. `firstLine` numbers the lines of a text that is embedded in another file.
  Source(std::string name, std::string text, uint32_t firstLine = 1);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }
  std::string_view text(Span span) const { return text().substr(span.begin, span.end - span.begin); }

  /// These count lines from 0. A line's span leaves out its line end.
  uint32_t lineCount() const { return static_cast<uint32_t>(lineStarts_.size()); }
  uint32_t lineOf(uint32_t offset) const;
  Span line(uint32_t index) const;

  /// The line end that the first line has, which new lines should have too.
  std::string_view lineEnd() const { return lineCount() > 1 ? text({line(0).end, lineStarts_[1]}) : "\n"; }

  Location locate(uint32_t offset) const;
  uint32_t offsetOf(Location location) const;

 private:
  size_t charactersBefore(uint32_t offset) const;

  std::string name_;
  std::string text_;
  uint32_t firstLine_;
  std::vector<uint32_t> lineStarts_;
  /// A running count at regular intervals, so that columns on one huge line do not take quadratic time.
  std::vector<uint32_t> characterCounts_;
};

using SourcePtr = std::shared_ptr<const Source>;

/// The line on which `span` starts, under its number, and carets beneath the span.
std::string excerpt(const Source& source, Span span);

}  // namespace neurula
