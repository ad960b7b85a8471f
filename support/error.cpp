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
      message_(std::make_shared<std::string>(message)) {}

Error::Error(const Source& source, Span span, std::string_view message, std::string_view hint)
    : std::runtime_error(locatedMessage(source, span, fmt::format("error: {}", message), hint)),
      message_(std::make_shared<std::string>(message)) {}

}  // namespace neurula
