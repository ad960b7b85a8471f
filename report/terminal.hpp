#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace neurula {

/// What a stream can show.
struct Terminal {
  enum class Style : uint8_t { Faint, Strong, Good, Bad, Caution };

  bool interactive = false;
  bool colour = false;
  uint32_t width = 100;

  /// Honours `NO_COLOR`.
  static Terminal of(std::FILE* stream);

  std::string paint(std::string_view text, Style style) const;
  /// One of a cycle of colours that colour-blind readers can tell apart.
  std::string paintSeries(std::string_view text, size_t series) const;
};

}  // namespace neurula
