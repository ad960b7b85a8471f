#pragma once

#include "runtime/data/data_options.hpp"
#include "runtime/data/encoding.hpp"

namespace neurula {

/// Decides what each column of a table is, and fits its encoding. For each decision that could have gone
/// another way it adds a sentence to `notes`. Each function throws `Error` for data that it cannot use.
class ColumnFitter {
 public:
  /// The references must outlive it.
  ColumnFitter(const DataTable& table, const DataOptions& options, std::vector<std::string>& notes);

  /// The target's classes, if it has any. A numeric target gets a scale from 0 to 1, until its rows are
  /// split.
  ColumnEncoding fitTarget();
  /// The encodings of the other columns that are of use, from these rows of the table.
  std::vector<ColumnEncoding> fitInputs(std::span<const uint32_t> training);

 private:
  enum class Use : uint8_t { Unsaid, Ignored, Categories, Numbers };

  Use useOf(const DataColumn& column) const { return uses_[&column - table_.columns.data()]; }
  /// A column's numbers, or nothing where it holds categories.
  std::optional<std::vector<double>> numbersOf(const DataColumn& column) const;
  /// The unit that follows each of a column's numbers, if any.
  std::string unitOf(const DataColumn& column);
  std::optional<ColumnEncoding> fitInput(const DataColumn& column, std::span<const uint32_t> training);
  std::optional<ColumnEncoding> fitNumbers(const DataColumn& column, const std::vector<double>& numbers,
                                           std::span<const uint32_t> training);
  std::optional<ColumnEncoding> fitCategories(const DataColumn& column, std::span<const uint32_t> training);
  /// The categories that these rows have, in order, each in its most common spelling.
  std::vector<std::string> categoriesIn(const DataColumn& column, std::span<const uint32_t> rows);
  std::nullopt_t leaveOut(const DataColumn& column, std::string_view reason, std::string_view flag = {});

  const DataTable& table_;
  const DataColumn& target_;
  std::vector<std::string>& notes_;
  std::vector<Use> uses_;  ///< By column.
};

/// The columns whose values decide a row's part: the target, and those that would be inputs if no option said
/// otherwise. An index, a name or a date does not count, and searches that use other columns get one split.
std::vector<const DataColumn*> columnsThatSplit(const DataTable& table, const DataColumn& target);

}  // namespace neurula
