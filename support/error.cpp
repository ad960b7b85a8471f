#include "support/error.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace neurula {
namespace {

std::string hintLine(std::string_view hint) { return hint.empty() ? "" : fmt::format("      = {}\n", hint); }

}  // namespace

std::string locatedMessage(const Source& source, Span span, std::string_view heading, std::string_view hint) {
  const Location location = source.locate(span.begin);
  return fmt::format("{}:{}:{}: {}\n{}{}", printable(source.name()), location.line, location.column, heading,
                     excerpt(source, span), hintLine(hint));
}

Error::Error(std::string_view message, std::string_view hint)
    : std::runtime_error(fmt::format("error: {}\n{}", message, hintLine(hint))),
      parts_(std::make_shared<Parts>(Parts{std::string(message), std::string(hint), std::nullopt})) {}

Error::Error(const Source& source, Span span, std::string_view message, std::string_view hint)
    : std::runtime_error(locatedMessage(source, span, fmt::format("error: {}", message), hint)),
      parts_(std::make_shared<Parts>(
          Parts{std::string(message), std::string(hint),
                Place{source.name(), source.locate(span.begin), source.locate(span.end)}})) {}

}  // namespace neurula
