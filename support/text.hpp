#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace neurula {

// None of these depends on the locale.

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char toLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr char toUpper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr bool startsName(char c) { return (toLower(c) >= 'a' && toLower(c) <= 'z') || c == '_'; }
constexpr bool continuesName(char c) { return startsName(c) || isDigit(c); }
constexpr bool isContinuationByte(char c) { return (static_cast<uint8_t>(c) & 0xC0) == 0x80; }

constexpr bool equalsIgnoringCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i)
    if (toLower(a[i]) != toLower(b[i])) return false;
  return true;
}

/// Whether `text` is `[A-Za-z_][A-Za-z0-9_]*`.
bool isName(std::string_view text);

/// `text` without the spaces, tabs and no-break spaces at either end.
std::string_view trim(std::string_view text);

/// The length in bytes of the UTF-8 character that `text` starts with, or 0 if that is malformed.
size_t characterLength(std::string_view text);

/// The number of UTF-8 characters in `text`.
size_t countCharacters(std::string_view text);

/// Safe to show on a terminal: control characters and stray bytes each become one `?`, and a tab a space.
std::string printable(std::string_view text);

/// A user's text for a message: printable, cut short if long, and in backticks.
std::string quote(std::string_view text);

/// A count with its noun: "1 gene", "2 genes".
std::string counted(uint64_t count, std::string_view noun);
std::string counted(uint64_t count, std::string_view one, std::string_view many);

/// A number with separators of thousands: "1,234,567".
std::string withCommas(uint64_t number);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> closest(std::string_view word, std::span<const std::string> candidates);

/// A hint for an unknown word: "did you mean `x`?", or else a list of all the candidates.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);

/// Reads `text` as a number. Gives nothing unless all of it is one, and that fits `Number`.
template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

}  // namespace neurula
