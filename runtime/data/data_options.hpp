#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace neurula {

struct DataTable;
struct Encoding;
struct ListedRows;
struct SearchedRows;

/// The largest file of a data set, and so of a world. It has room for all the rows and inputs that a data set
/// may have, with every digit of a `double`.
inline constexpr size_t kDataLimitInMiB = 768;

/// What a world or a command line says of how to use a data set. Any part may be left unsaid.
struct DataOptions {
  static constexpr double kUsualHoldout = 0.25;
  static constexpr double kLargestHoldout = 0.9;
  static constexpr uint64_t kLargestSeed = ~uint64_t{0} >> 1;  ///< The largest that TOML can hold.
  /// The words for `requiresTarget` being false, and true.
  static constexpr std::array<std::string_view, 2> kMissingTargetChoices{"skip", "refuse"};

  std::optional<std::string> target;
  std::optional<double> holdout;
  /// It splits the rows, and the organism grows from it in place of a life's own seed. A search takes 0 where
  /// there is none, so that its own seed changes neither.
  std::optional<uint64_t> seed;
  /// Columns that are left out, taken as categories, or taken as numbers, whatever they look like.
  std::vector<std::string> ignored, categories, numbers;
  /// Whether a row with no target is an error. By default it is left out.
  std::optional<bool> requiresTarget;
  /// With one, no encoding is fitted.
  std::shared_ptr<const Encoding> encoding;
  /// With these, no split is drawn.
  std::shared_ptr<const ListedRows> listed;
  /// The rows of earlier searches. None that those trained on is held out.
  std::vector<std::shared_ptr<const SearchedRows>> searched;

  bool namesColumns() const { return !ignored.empty() || !categories.empty() || !numbers.empty(); }
  bool isEmpty() const {
    return !target && !holdout && !seed && !namesColumns() && !requiresTarget && !listed;
  }
  /// Whether `changes` has another target, share or seed, for which the rows must be split again.
  bool isSplitAgainBy(const DataOptions& changes) const;
  /// These options, but for what `changes` says. Another target, or another use of a column, drops the
  /// encoding. The listed rows stay unless `changes` has its own.
  DataOptions overriddenBy(const DataOptions& changes) const;
};

}  // namespace neurula
