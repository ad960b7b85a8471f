#include "runtime/data/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "support/text.hpp"

namespace neurula {
namespace {

std::optional<double> finiteNumber(std::string_view text) {
  const std::optional<double> value = parseNumber<double>(text);
  return value && std::fabs(*value) <= kLargestNumber ? std::optional(*value + 0.0) : std::nullopt;
}

/// Whether digits are grouped in thousands by `mark`, as in `12,345,678`.
bool isGrouped(std::string_view digits, char mark) {
  const size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits.front() == '0' || (digits.size() - first) % 4 != 0) return false;
  for (size_t index = 0; index < digits.size(); ++index)
    if (index % 4 == first % 4 ? digits[index] != mark : !isDigit(digits[index])) return false;
  return true;
}

/// Removes one of the marks from the start of `text`, and returns whether there was one.
bool dropPrefix(std::string_view& text, std::initializer_list<std::string_view> marks) {
  const auto* mark =
      std::ranges::find_if(marks, [&](std::string_view each) { return text.starts_with(each); });
  if (mark != marks.end()) text = trim(text.substr(mark->size()));
  return mark != marks.end();
}

std::optional<WrittenNumber> parseUnsigned(std::string text) {
  if (text.empty() || text.front() == '-') return std::nullopt;
  for (const std::string_view gap : {"\u00A0", "\u202F", "'"})
    for (size_t at = 0; (at = text.find(gap, at)) != std::string::npos;) text.replace(at, gap.size(), " ");

  WrittenNumber number;
  size_t mark = text.find_last_of(".,");
  if (mark != std::string::npos) {
    number.decimalMark = text[mark];
    number.isAmbiguous = isGrouped(text, text[mark]);
    if (number.isAmbiguous && text.find(text[mark]) != mark) {
      number = {.decimalMark = text[mark] == '.' ? ',' : '.'};
      mark = std::string::npos;
    }
  }
  std::string whole = text.substr(0, mark);
  if (const size_t gap = whole.find_first_of("., "); gap != std::string::npos) {
    const char separator = whole[gap];
    if (separator == number.decimalMark || !isGrouped(whole, separator)) return std::nullopt;
    std::erase(whole, separator);
  }
  const std::optional<double> value =
      finiteNumber(mark == std::string::npos ? whole : whole + '.' + text.substr(mark + 1));
  if (!value) return std::nullopt;
  number.value = *value;
  return number;
}

}  // namespace

bool isMissingMark(std::string_view cell) {
  constexpr std::array<std::string_view, 10> kMarks{"",    "NA",   "N/A",  "#N/A", "<NA>",
                                                    "NaN", "-NaN", "null", "\\N",  "?"};
  return std::ranges::any_of(kMarks, [&](std::string_view mark) { return equalsIgnoringCase(cell, mark); });
}

bool isMissingNumber(std::string_view cell) {
  return isMissingMark(cell) || equalsIgnoringCase(cell, "None");
}

std::optional<WrittenNumber> WrittenNumber::parse(std::string_view cell) {
  if (const std::optional<double> value = finiteNumber(cell)) {
    if (cell.find('.') == std::string_view::npos) return WrittenNumber{*value};
    return WrittenNumber{*value, '.', isGrouped(cell.substr(cell.starts_with('-') ? 1 : 0), '.')};
  }
  if (std::ranges::none_of(cell, isDigit)) return std::nullopt;
  const std::initializer_list<std::string_view> minus{"-", "\u2212"}, units{"$", "€", "£", "¥", "%"};
  bool isNegative = dropPrefix(cell, minus);
  if (!isNegative) dropPrefix(cell, {"+"});
  if (dropPrefix(cell, units) && !isNegative) isNegative = dropPrefix(cell, minus);
  for (const std::string_view unit : units)
    if (cell.ends_with(unit)) cell = trim(cell.substr(0, cell.size() - unit.size()));
  std::optional<WrittenNumber> number = parseUnsigned(std::string(cell));
  if (number && isNegative) number->value = 0 - number->value;
  return number;
}

bool NumberCollector::add(std::string_view cell) {
  const std::optional<WrittenNumber> number = WrittenNumber::parse(cell);
  if (!number && !isMissingNumber(cell)) return false;
  values_.push_back(number ? number->value : std::numeric_limits<double>::quiet_NaN());
  ambiguousMarks_.push_back(number && number->isAmbiguous ? number->decimalMark : '\0');
  if (number && !number->isAmbiguous) {
    hasPoint_ |= number->decimalMark == '.';
    hasComma_ |= number->decimalMark == ',';
  }
  return true;
}

std::optional<size_t> NumberCollector::firstAmbiguous(char markOfFile) const {
  if (hasPoint_ || hasComma_ || markOfFile != 0) return std::nullopt;
  const auto found = std::ranges::find(ambiguousMarks_, ',');
  return found == ambiguousMarks_.end() ? std::nullopt
                                        : std::optional<size_t>(found - ambiguousMarks_.begin());
}

std::vector<double> NumberCollector::finish(char markOfFile) && {
  const char mark = hasPoint_ || hasComma_ ? decimalMark() : markOfFile;
  for (size_t row = 0; mark != 0 && row < values_.size(); ++row)
    if (ambiguousMarks_[row] != 0 && ambiguousMarks_[row] != mark)
      values_[row] = std::round(values_[row] * 1000);
  return std::move(values_);
}

std::string withSingleSpaces(std::string_view text) {
  std::string result;
  bool afterGap = false;
  for (const char c : trim(text)) {
    const bool isGap = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    if (!isGap) result.append(afterGap && !result.empty() ? " " : "").push_back(c);
    afterGap = isGap;
  }
  return result;
}

std::string categoryKey(std::string_view label) {
  if (equalsIgnoringCase(label, "true")) return "1";
  if (equalsIgnoringCase(label, "false")) return "0";
  // Beyond this, two different codes could be the same double.
  constexpr double kLargestExact = 1e15;
  if (const std::optional<double> number = finiteNumber(label); number && std::fabs(*number) < kLargestExact)
    return fmt::to_string(*number);
  std::string key(label);
  if (key.size() > 2 || equalsIgnoringCase(key, "no")) std::ranges::transform(key, key.begin(), toLower);
  return key;
}

std::string csvCell(std::string_view text) {
  if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace neurula
