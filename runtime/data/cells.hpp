// What the text of one cell of a user's table means.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace neurula {

/// Larger numbers are refused. The difference of two numbers, and its square, must stay finite.
inline constexpr double kLargestNumber = 1e150;

/// Whether a cell is empty, or has what R, pandas, a spreadsheet or a database writes for a missing value.
/// `None` is not one of those, since it is also a common category.
bool isMissingMark(std::string_view cell);
/// The same in a column of numbers, where `None` is missing too.
bool isMissingNumber(std::string_view cell);

/// A finite number as people write it: with a decimal point or comma, separators of thousands, and a sign
/// for a currency or for per cent, which is dropped. In brackets it is negative, as in accounts.
struct WrittenNumber {
  double value = 0;
  char decimalMark = 0;  ///< `.` or `,`, or 0 where the text does not show which its writer uses.
  /// Whether the mark could also separate thousands, as in `1,250`. `value` takes it as the decimal mark.
  bool isAmbiguous = false;
  std::string_view sign;  ///< That of its currency, or `%`, or empty. It outlives the cell.

  static std::optional<WrittenNumber> parse(std::string_view cell);
};

/// Collects the cells of a column of numbers. It reads a cell such as `1,250` as the other cells suggest.
class NumberCollector {
 public:
  /// Returns false, and adds nothing, for a cell that is neither a number nor missing.
  bool add(std::string_view cell);
  /// The decimal mark that the cells show, or 0 where they show none or both.
  char decimalMark() const { return hasPoint_ == hasComma_ ? '\0' : hasPoint_ ? '.' : ','; }
  /// The decimal mark by which to read ambiguous cells, given that of the rest of their file and the
  /// separator of its cells. It is 0 where those do not tell.
  char likelyMark(char markOfFile, char separator) const;
  /// The first row that cannot be read without a decimal mark.
  std::optional<size_t> firstAmbiguous() const;
  /// The first row that has another currency than one before it, or differs from one in having `%`.
  std::optional<size_t> firstWithOtherSign() const { return firstWithOtherSign_; }
  /// The numbers, with NaN where one is missing.
  std::vector<double> finish(char mark) &&;

 private:
  void compareSign(std::string_view sign);

  std::vector<double> values_;
  std::vector<char> ambiguousMarks_;  ///< By row, and 0 for a row that is not ambiguous.
  bool hasPoint_ = false, hasComma_ = false;
  std::optional<std::string_view> sign_;
  std::optional<size_t> firstWithOtherSign_;
};

/// The unit, such as `kg`, that follows a number in each of these texts that is not missing. It is empty
/// where they have no such unit.
std::string sharedUnit(std::span<const std::string> texts);
/// A cell without this unit, if it ends with it.
std::string_view withoutUnit(std::string_view cell, std::string_view unit);

/// `text` with one space for each run of spaces, no-break spaces and line breaks, and none at either end.
std::string withSingleSpaces(std::string_view text);

/// Two spellings of one category have the same key: `2` and `2.0`, `TRUE` and `1`, `Y` and `yes`, or `Red`
/// and `red`. Letter case counts in a code of one or two characters, but not in a word such as `no`.
std::string categoryKey(std::string_view label);

/// Text as a cell of a CSV file with commas, in quotes if it needs them.
std::string csvCell(std::string_view text);

}  // namespace neurula
