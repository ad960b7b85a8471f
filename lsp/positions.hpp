#pragma once

#include "lsp/protocol.hpp"
#include "support/files.hpp"

namespace neurula::lsp {

/// Converts between a source's byte offsets and the protocol's positions, which count UTF-16 code units from
/// 0.
class Positions {
 public:
  explicit Positions(SourcePtr source);

  struct Position {
    uint32_t line;
    uint32_t character;
  };

  Position at(uint32_t offset) const;
  Json position(uint32_t offset) const;
  Json range(Span span) const { return {{"start", position(span.begin)}, {"end", position(span.end)}}; }

  /// A position past the end of its line or of the file means that end.
  uint32_t offsetOf(const Json& position) const;
  Span spanOf(const Json& range) const;

 private:
  SourcePtr source_;
  std::vector<uint32_t> pairs_;  ///< The offsets of the characters that take two code units.
};

/// Nothing for a URI that is not a file's.
std::optional<Path> pathOfUri(std::string_view uri);
std::string uriOfPath(const Path& path);

}  // namespace neurula::lsp
