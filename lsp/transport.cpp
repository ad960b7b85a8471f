#include "lsp/transport.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace neurula::lsp {
namespace {

constexpr size_t kEscapeLength = 6;

/// The UTF-16 code unit of the `\uXXXX` that the text starts with, or 0.
uint16_t escapedUnit(std::string_view text) {
  if (!text.starts_with("\\u") || text.size() < kEscapeLength) return 0;
  uint16_t unit = 0;
  const char* end = text.data() + kEscapeLength;
  return std::from_chars(text.data() + 2, end, unit, 16).ptr == end ? unit : 0;
}

/// An editor's text can hold half of a surrogate pair, which JSON can escape but UTF-8 cannot hold. Each
/// becomes U+FFFD, which also takes one code unit, so that positions still agree with the editor's.
void replaceLoneSurrogates(std::string& json) {
  const auto isHigh = [](uint16_t unit) { return unit >= 0xD800 && unit < 0xDC00; };
  const auto isLow = [](uint16_t unit) { return unit >= 0xDC00 && unit < 0xE000; };
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    const std::string_view rest = std::string_view(json).substr(at);
    const uint16_t unit = escapedUnit(rest);
    if (isHigh(unit) && isLow(escapedUnit(rest.substr(kEscapeLength)))) {
      at += kEscapeLength;
    } else if (isHigh(unit) || isLow(unit)) {
      json.replace(at, kEscapeLength, "\\uFFFD");
    }
  }
}

}  // namespace

/// Of a very long line, only the end is kept, since a header may follow a body whose length was wrong.
std::optional<std::string> Transport::readLine() {
  constexpr size_t kLongest = 1024;
  std::string line;
  for (int c = std::getc(input_); c != '\n'; c = std::getc(input_)) {
    if (c == EOF) return std::nullopt;
    if (c != '\r') line += toLower(static_cast<char>(c));
    if (line.size() > 2 * kLongest) line.erase(0, kLongest);
  }
  return line;
}

std::optional<Json> Transport::receive() {
  using enum ResponseError::Code;
  constexpr std::string_view kLengthHeader = "content-length:";
  std::optional<size_t> length;
  for (bool begun = false;;) {
    const std::optional<std::string> line = readLine();
    if (!line) return std::nullopt;
    if (line->empty() && begun) break;
    begun |= !line->empty();
    if (const size_t found = line->rfind(kLengthHeader); found != std::string::npos)
      length = parseNumber<size_t>(trim(std::string_view(*line).substr(found + kLengthHeader.size())));
  }
  if (!length) throw ResponseError(ParseError, "the header has no valid Content-Length");
  // The body is then passed over as the next header is looked for.
  if (*length > kLargestMessageInMiB << 20)
    throw ResponseError(InvalidRequest, fmt::format("a message is limited to {} MiB", kLargestMessageInMiB));

  std::string body(*length, '\0');
  if (std::fread(body.data(), 1, body.size(), input_) != body.size()) return std::nullopt;
  replaceLoneSurrogates(body);
  const auto limitDepth = [](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    constexpr int kDeepest = 200;
    if (depth > kDeepest) throw ResponseError(ParseError, "the message is nested too deeply");
    return true;
  };
  Json message = Json::parse(body, limitDepth, false);
  if (message.is_discarded()) throw ResponseError(ParseError, "the message is not valid JSON");
  return message;
}

void Transport::respond(const Json& id, Json result) { send({{"id", id}, {"result", std::move(result)}}); }

void Transport::fail(const Json& id, const ResponseError& error) {
  send({{"id", id}, {"error", {{"code", static_cast<int>(error.code)}, {"message", error.what()}}}});
}

void Transport::notify(std::string_view method, Json params) {
  send({{"method", method}, {"params", std::move(params)}});
}

void Transport::request(std::string_view method, Json params) {
  Json message{{"id", ++requests_}, {"method", method}};
  if (!params.is_null()) message["params"] = std::move(params);
  send(std::move(message));
}

void Transport::send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string frame = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  const std::scoped_lock lock(mutex_);
  std::fwrite(frame.data(), 1, frame.size(), output_);
  std::fflush(output_);
}

}  // namespace neurula::lsp
