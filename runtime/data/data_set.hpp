#pragma once

#include "runtime/data/data_options.hpp"
#include "runtime/data/encoding.hpp"
#include "runtime/data/split.hpp"

namespace neurula {

/// A user's table, made ready for a search: its rows are split, and its columns have an encoding that only
/// the training rows decided. Rows are numbered as in the table, and those with no target are in no part.
class DataSet {
 public:
  static constexpr size_t kMostRows = 100'000;

  /// Throws `Error` for data that it cannot use.
  DataSet(std::shared_ptr<const DataTable> table, const DataOptions& options);
  DataSet(const DataSet&) = delete;
  DataSet& operator=(const DataSet&) = delete;

  /// Reads from a CSV file what these options need.
  static std::shared_ptr<const DataTable> read(const SourcePtr& csv, const DataOptions& options);
  /// The error for data whose target is not named, which lists the columns.
  static Error errorForNoTarget(const DataTable& table);

  const Encoding& encoding() const { return encoding_; }
  const Split& split() const { return split_; }
  std::optional<uint64_t> seed() const { return seed_; }
  /// By row, the right prediction.
  std::span<const double> targets() const { return targets_; }
  /// Sentences for the user: what the data are taken to be, and each decision that could have gone otherwise.
  const std::vector<std::string>& notes() const { return notes_; }

  /// The rows by which a champion is judged: those that are held out, or with none, those that validate.
  const std::vector<uint32_t>& judgedRows() const {
    return split_.holdout.empty() ? split_.validation : split_.holdout;
  }
  /// Whether those have the same values in both data sets, in any order, and in the columns that both have.
  bool hasSameJudgedRows(const DataSet& other) const;

  /// The inputs and the expected outputs of these rows.
  Rows encode(std::span<const uint32_t> rows) const;

  /// What `score` gives: "accuracy" or "r2".
  std::string_view scoreName() const { return encoding_.hasClasses() ? "accuracy" : "r2"; }
  /// The accuracy or R² of a prediction for each of these rows.
  double score(std::span<const uint32_t> rows, std::span<const double> predictions) const;
  /// The same for always predicting the commonest class of the training rows, or their mean.
  double scoreOfConstant(std::span<const uint32_t> rows) const;

  /// The keys of a world file's `[task]` that give this data set, and need no other file.
  std::string toToml() const;

 private:
  /// Sets `targets_`, and returns the rows that have one.
  std::vector<uint32_t> readTargets(bool requiresTarget);
  void splitRows(const DataOptions& options);
  Split drawSplit(std::vector<Split::Row> rows, std::span<const uint32_t> numbers) const;
  void scaleTarget();
  std::string summary() const;
  std::string rowsAsCsv() const;
  /// These rows as a TOML list of their numbers in `rowsAsCsv`.
  std::string listOf(std::span<const uint32_t> rows) const;

  std::shared_ptr<const DataTable> table_;
  double holdoutShare_;
  std::optional<uint64_t> seed_;
  Encoding encoding_;
  std::optional<InputEncoder> inputs_;
  std::vector<double> targets_;
  Split split_;
  std::vector<std::string> notes_;
};

/// The sum of the squared distances of these rows' values from their mean.
double totalSquares(std::span<const double> values, std::span<const uint32_t> rows);
/// R² from the sums of squares of the errors and of the targets. It is 0 where the targets do not vary.
inline double rSquared(double ofErrors, double total) { return total > 0 ? 1 - ofErrors / total : 0; }

}  // namespace neurula
