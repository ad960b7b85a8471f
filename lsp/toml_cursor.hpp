#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/source.hpp"

namespace neurula::lsp {

/// What a place in a TOML file is part of. It reads only the text up to there, so the file may be half
/// written.
struct TomlCursor {
  enum class Part : uint8_t { Header, Key, Value, Comment };

  static TomlCursor at(std::string_view text, uint32_t offset);

  Part part = Part::Key;
  /// From the root, the keys of the table that a header or a key is in, or else the keys of a value.
  std::vector<std::string> path;
  Span word;  ///< The bare word there, which may be empty.
  bool isInString = false;
};

}  // namespace neurula::lsp
