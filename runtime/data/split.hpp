#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/error.hpp"

namespace neurula {

/// What an earlier search did with a row. Each value has told its genomes more than those before it.
enum class EarlierUse : uint8_t { None, HeldOut, Validated, Fitted };

inline bool wasTrainedOn(EarlierUse use) { return use >= EarlierUse::Validated; }

/// The rows that a world lists for two of the parts, counted from 0 and in rising order. The rest are fitted.
struct ListedRows {
  std::vector<uint32_t> validation, holdout;
  Origin origin;

  EarlierUse useOf(uint32_t row) const;
};

/// A data set's rows by their use, each in rising order. No row that an earlier search trained on is held
/// out. A part may so be empty, as it may where there are very few rows.
struct Split {
  /// The share of the training rows that validate a champion, and that no island sees.
  static constexpr double kValidationShare = 0.2;

  /// A row that has a target, and so gets a part.
  struct Row {
    uint32_t number = 0;
    double target = 0;
    uint64_t key = 0;  ///< As `rowKeys` gives it.
    EarlierUse use = EarlierUse::None;
  };

  std::vector<uint32_t> training;  ///< Those that are fitted, and those that validate.
  std::vector<uint32_t> fitted;
  std::vector<uint32_t> validation;
  std::vector<uint32_t> holdout;

  /// Draws the parts by `seed` and the rows' keys, whatever their order. Each part has its share of every
  /// class, or of every range of a numeric target, and at least one row of each is fitted. A row keeps its
  /// earlier part as far as those shares allow.
  static Split draw(std::vector<Row> rows, bool areClasses, double holdoutShare, uint64_t seed);
  /// Takes the parts from a world's lists. The rows must be in rising order, and need no keys.
  static Split follow(std::span<const Row> rows, const ListedRows& listed);
};

}  // namespace neurula
