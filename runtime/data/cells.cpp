#include "runtime/data/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/data/unicode.hpp"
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

constexpr std::array<std::string_view, 2> kMinusSigns{"-", "\u2212"};
constexpr std::array<std::string_view, 13> kNumberSigns{"R$", "$",   "€",   "£",   "¥",   "₹", "₩",
                                                        "₽",  "CHF", "EUR", "GBP", "USD", "%"};

/// Removes one of the marks from the start of `text`, and returns it. The result is empty where there is
/// none.
std::string_view dropPrefix(std::string_view& text, std::span<const std::string_view> marks) {
  const auto mark =
      std::ranges::find_if(marks, [&](std::string_view each) { return text.starts_with(each); });
  if (mark == marks.end()) return {};
  text = trim(text.substr(mark->size()));
  return *mark;
}

/// The same for its end.
std::string_view dropSuffix(std::string_view& text, std::span<const std::string_view> marks) {
  const auto mark = std::ranges::find_if(marks, [&](std::string_view each) { return text.ends_with(each); });
  if (mark == marks.end()) return {};
  text = withoutUnit(text, *mark);
  return *mark;
}

/// Removes a minus, or the brackets that stand for one, and returns whether there was either.
bool dropMinus(std::string_view& text) {
  if (!text.starts_with('(') || !text.ends_with(')')) return !dropPrefix(text, kMinusSigns).empty();
  text = trim(text.substr(1, text.size() - 2));
  return true;
}

std::optional<WrittenNumber> parseUnsigned(std::string text) {
  if (text.empty() || text.front() == '-') return std::nullopt;
  for (const std::string_view gap : {"\u00A0", "\u202F", "'", "\u2019"})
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
  bool isNegative = dropMinus(cell);
  if (!isNegative && cell.starts_with('+')) cell = trim(cell.substr(1));
  const std::string_view before = dropPrefix(cell, kNumberSigns);
  const std::string_view sign = before.empty() ? dropSuffix(cell, kNumberSigns) : before;
  if (!sign.empty() && !isNegative) isNegative = dropMinus(cell);
  std::optional<WrittenNumber> number = parseUnsigned(std::string(cell));
  if (!number) return std::nullopt;
  // Those who write these signs first write a decimal point.
  if (number->isAmbiguous && number->decimalMark == ',' && (before == "$" || before == "£"))
    number = {.value = std::round(number->value * 1000), .decimalMark = '.'};
  if (isNegative) number->value = 0 - number->value;
  number->sign = sign;
  return number;
}

bool NumberCollector::add(std::string_view cell) {
  const std::optional<WrittenNumber> number = WrittenNumber::parse(cell);
  if (!number && !isMissingNumber(cell)) return false;
  if (number && number->value != 0) compareSign(number->sign);
  values_.push_back(number ? number->value : std::numeric_limits<double>::quiet_NaN());
  ambiguousMarks_.push_back(number && number->isAmbiguous ? number->decimalMark : '\0');
  if (number && !number->isAmbiguous) {
    hasPoint_ |= number->decimalMark == '.';
    hasComma_ |= number->decimalMark == ',';
  }
  return true;
}

// A bare number among prices is a price, but one among percentages could be a hundred times as much.
void NumberCollector::compareSign(std::string_view sign) {
  if (!sign_) sign_ = sign;
  if (sign == *sign_ || firstWithOtherSign_) return;
  if (sign == "%" || sign_ == "%" || (!sign.empty() && !sign_->empty())) firstWithOtherSign_ = values_.size();
  if (!sign.empty()) sign_ = sign;
}

char NumberCollector::likelyMark(char markOfFile, char separator) const {
  // So many decimals would not all have three digits, and least of all between commas.
  constexpr ptrdiff_t kFewestForThousands = 10;
  if (hasPoint_ || hasComma_) return decimalMark();
  if (markOfFile != 0) return markOfFile;
  const ptrdiff_t commas = std::ranges::count(ambiguousMarks_, ',');
  if (separator == ';') return commas > 0 ? ',' : '\0';
  return commas == 0 || (separator == ',' && commas >= kFewestForThousands) ? '.' : '\0';
}

std::optional<size_t> NumberCollector::firstAmbiguous() const {
  const auto found = std::ranges::find_if(ambiguousMarks_, [](char mark) { return mark != 0; });
  return found == ambiguousMarks_.end() ? std::nullopt
                                        : std::optional<size_t>(found - ambiguousMarks_.begin());
}

std::vector<double> NumberCollector::finish(char mark) && {
  for (size_t row = 0; row < values_.size(); ++row)
    if (ambiguousMarks_[row] != 0 && ambiguousMarks_[row] != mark)
      values_[row] = std::round(values_[row] * 1000);
  return std::move(values_);
}

std::string sharedUnit(std::span<const std::string> texts) {
  const auto first = std::ranges::find_if_not(texts, isMissingNumber);
  if (first == texts.end() || WrittenNumber::parse(*first)) return {};
  const std::string_view unit = trim(std::string_view(*first).substr(first->find_last_of("0123456789") + 1));
  const auto hasUnit = [&](const std::string& text) {
    return isMissingNumber(text) || (text.ends_with(unit) && WrittenNumber::parse(withoutUnit(text, unit)));
  };
  return std::ranges::all_of(texts, hasUnit) ? std::string(unit) : "";
}

std::string_view withoutUnit(std::string_view cell, std::string_view unit) {
  return cell.ends_with(unit) ? trim(cell.substr(0, cell.size() - unit.size())) : cell;
}

std::string withSingleSpaces(std::string_view text) {
  constexpr std::array<std::string_view, 6> kGaps{" ", "\t", "\n", "\r", "\u00A0", "\u202F"};
  std::string result;
  for (bool afterGap = false; !text.empty();) {
    const bool isPlain = text.front() > ' ' && text.front() <= '~';
    if (!isPlain && !dropPrefix(text, kGaps).empty()) {
      afterGap = true;
      continue;
    }
    if (std::exchange(afterGap, false) && !result.empty()) result += ' ';
    result += text.front();
    text.remove_prefix(1);
  }
  return result;
}

std::string categoryKey(std::string_view label) {
  if (equalsIgnoringCase(label, "true")) return "1";
  if (equalsIgnoringCase(label, "false")) return "0";
  if (equalsIgnoringCase(label, "y")) return "yes";
  if (equalsIgnoringCase(label, "n")) return "no";
  for (const std::string_view word : {"no", "ja", "ok"})
    if (equalsIgnoringCase(label, word)) return std::string(word);
  // Beyond this, two different codes could be the same double.
  constexpr double kLargestExact = 1e15;
  if (const std::optional<double> number = finiteNumber(label); number && std::fabs(*number) < kLargestExact)
    return fmt::to_string(*number);
  const std::string key = composed(label);
  return countCharacters(key) > 2 ? caseFolded(key) : key;
}

std::string csvCell(std::string_view text) {
  if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace neurula
