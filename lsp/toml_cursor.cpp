#include "lsp/toml_cursor.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace neurula::lsp {
namespace {

using Part = TomlCursor::Part;

bool isInBareWord(char c) { return continuesName(c) || c == '-'; }

class TomlScanner {
 public:
  explicit TomlScanner(std::string_view text) : rest_(text) {}

  /// The cursor at the end of the text.
  TomlCursor scan() && {
    while (!rest_.empty()) {
      if (rest_.front() == '#') {
        if (!skipTo("\n")) return {Part::Comment};
      } else if (rest_.front() == '"' || rest_.front() == '\'') {
        cursor_.isInString = !skipString();
      } else if (isInBareWord(rest_.front())) {
        addKey(take(std::ranges::find_if_not(rest_, isInBareWord) - rest_.begin()));
      } else {
        punctuate(take(1).front());
      }
    }
    return std::move(cursor_);
  }

 private:
  /// An inline table or an array that is still open.
  struct Bracket {
    bool isTable;
    size_t depth;  ///< The length of its path.
  };

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool skipTo(std::string_view end) {
    take(rest_.find(end));
    return !rest_.empty();
  }

  /// Returns whether the string ends. One of a single line ends with its line at the latest.
  bool skipString() {
    const std::string_view quotes = take(rest_.starts_with(R"(""")") || rest_.starts_with("'''") ? 3 : 1);
    const std::string_view start = rest_;
    while (!rest_.empty() && !rest_.starts_with(quotes)) {
      if (quotes.size() == 1 && rest_.front() == '\n') return true;
      take(rest_.front() == '\\' && quotes.front() == '"' ? 2 : 1);
    }
    addKey(start.substr(0, start.size() - rest_.size()));
    return !take(quotes.size()).empty();
  }

  void addKey(std::string_view key) {
    if (cursor_.part != Part::Value) cursor_.path.emplace_back(key);
  }

  void returnTo(size_t depth, Part part) {
    cursor_.path.resize(std::min(depth, cursor_.path.size()));
    cursor_.part = part;
  }

  void punctuate(char c) {
    if (c == '\n' && brackets_.empty()) {
      if (cursor_.part == Part::Header) tableDepth_ = cursor_.path.size();
      returnTo(tableDepth_, Part::Key);
    } else if (c == '=') {
      cursor_.part = Part::Value;
    } else if (c == '[' && cursor_.part != Part::Value) {
      returnTo(0, Part::Header);
    } else if (c == '[' || c == '{') {
      brackets_.push_back({c == '{', cursor_.path.size()});
      if (c == '{') cursor_.part = Part::Key;
    } else if (c == ',' && !brackets_.empty()) {
      returnTo(brackets_.back().depth, brackets_.back().isTable ? Part::Key : Part::Value);
    } else if ((c == ']' || c == '}') && !brackets_.empty()) {
      returnTo(brackets_.back().depth, Part::Value);
      brackets_.pop_back();
    }
  }

  std::string_view rest_;
  TomlCursor cursor_;
  size_t tableDepth_ = 0;  ///< The length of the latest header's path.
  std::vector<Bracket> brackets_;
};

}  // namespace

TomlCursor TomlCursor::at(std::string_view text, uint32_t offset) {
  Span word{offset, offset};
  while (word.begin > 0 && isInBareWord(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && isInBareWord(text[word.end])) ++word.end;
  TomlCursor cursor = TomlScanner(text.substr(0, word.begin)).scan();
  cursor.word = word;
  return cursor;
}

}  // namespace neurula::lsp
