#include "lsp/positions.hpp"

#include "support/text.hpp"

namespace neurula::lsp {

Positions::Positions(SourcePtr source) : source_(std::move(source)) {
  const std::string_view text = source_->text();
  for (uint32_t offset = 0; offset < text.size(); ++offset)
    if (static_cast<uint8_t>(text[offset]) >= 0xF0) pairs_.push_back(offset);
}

Positions::Position Positions::at(uint32_t offset) const {
  const auto [line, column] = source_->locate(offset);
  const auto pairs = std::ranges::lower_bound(pairs_, offset) -
                     std::ranges::lower_bound(pairs_, source_->line(line - 1).begin);
  return {line - 1, static_cast<uint32_t>(column - 1 + pairs)};
}

Json Positions::position(uint32_t offset) const {
  const auto [line, character] = at(offset);
  Json object;
  object["line"] = line;
  object["character"] = character;
  return object;
}

uint32_t Positions::offsetOf(const Json& position) const {
  const auto line = position.at("line").get<int64_t>();
  auto units = position.at("character").get<int64_t>();
  if (line < 0 || units < 0)
    throw ResponseError(ResponseError::Code::InvalidParams, "a position cannot be negative");
  if (line >= source_->lineCount()) return source_->text().size();
  Span rest = source_->line(line);
  while (units > 0 && !rest.empty()) {
    const size_t length = std::max<size_t>(1, characterLength(source_->text(rest)));
    units -= length == 4 ? 2 : 1;
    rest.begin += length;
  }
  return rest.begin;
}

Span Positions::spanOf(const Json& range) const {
  const uint32_t begin = offsetOf(range.at("start"));
  return {begin, std::max(begin, offsetOf(range.at("end")))};
}

std::optional<Path> pathOfUri(std::string_view uri) {
  constexpr std::string_view kScheme = "file:";
  if (!equalsIgnoringCase(uri.substr(0, kScheme.size()), kScheme)) return std::nullopt;
  uri.remove_prefix(kScheme.size());
  if (uri.starts_with("//")) uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
    path += escaped ? static_cast<char>(byte) : uri[i];
    i += escaped ? 2 : 0;
  }
  return path;
}

std::string uriOfPath(const Path& path) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(path).lexically_normal().string())
    uri += continuesName(c) || std::string_view("/-.~").find(c) != std::string_view::npos
               ? std::string(1, c)
               : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  return uri;
}

}  // namespace neurula::lsp
