#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace neurula {

/// A data set's rows by their use, each in rising order.
struct Split {
  /// The share of the training rows that validate a champion, and that no island sees.
  static constexpr double kValidationShare = 0.2;

  std::vector<uint32_t> training;  ///< Those that are fitted, and those that validate.
  std::vector<uint32_t> fitted;
  std::vector<uint32_t> validation;
  std::vector<uint32_t> holdout;

  /// Draws the parts by `seed`, so that each has its share of every class, or of every range of a numeric
  /// target. At least one row of each class is fitted. A part may be empty where there are very few rows.
  static Split draw(std::span<const double> targets, bool areClasses, double holdoutShare, uint64_t seed);
};

}  // namespace neurula
