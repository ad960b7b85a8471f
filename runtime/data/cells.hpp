// What the text of one cell of a user's table means.
#pragma once

#include <optional>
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
/// for a currency or for per cent, which is dropped.
struct WrittenNumber {
  double value = 0;
  char decimalMark = 0;  ///< `.` or `,`, or 0 where the text does not show which its writer uses.
  /// Whether the mark could also separate thousands, as in `1,250`. `value` takes it as the decimal mark.
  bool isAmbiguous = false;

  static std::optional<WrittenNumber> parse(std::string_view cell);
};

/// Collects the cells of a column of numbers. It reads a cell such as `1,250` as the other cells suggest.
class NumberCollector {
 public:
  /// Returns false, and adds nothing, for a cell that is neither a number nor missing.
  bool add(std::string_view cell);
  /// The decimal mark that the cells show, or 0 where they show none or both.
  char decimalMark() const { return hasPoint_ == hasComma_ ? '\0' : hasPoint_ ? '.' : ','; }
  /// The first row that cannot be read without knowing more, given the decimal mark of the rest of its file.
  std::optional<size_t> firstAmbiguous(char markOfFile) const;
  /// The numbers, with NaN where one is missing.
  std::vector<double> finish(char markOfFile) &&;

 private:
  std::vector<double> values_;
  std::vector<char> ambiguousMarks_;  ///< By row, and 0 for a row that is not ambiguous.
  bool hasPoint_ = false, hasComma_ = false;
};

/// `text` with one space for each run of spaces and line breaks, and none at either end.
std::string withSingleSpaces(std::string_view text);

/// Two spellings of one category have the same key: `2` and `2.0`, `TRUE` and `1`, or `Red` and `red`. Letter
/// case counts in a code of one or two characters.
std::string categoryKey(std::string_view label);

/// Text as a cell of a CSV file with commas, in quotes if it needs them.
std::string csvCell(std::string_view text);

}  // namespace neurula
