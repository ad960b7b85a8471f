// The page that compares experiments.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace neurula::page {

struct Comparison {
  /// Its first row names the columns.
  using Table = std::vector<std::vector<std::string>>;
  /// Numbers of lives, in order, each with the three quartiles of the runs' best scores.
  using Curve = std::vector<std::pair<uint64_t, std::array<double, 3>>>;

  /// One experiment.
  struct Group {
    std::string name;
    Curve curve;
    std::vector<std::pair<uint64_t, double>> solvedShares;  ///< By lives, in order.
    std::vector<double> figures;                            ///< Each run's last.
  };

  std::string unit;  ///< Of the curves.
  bool lessIsBetter = false;
  std::string figureName;
  bool isRace = false;  ///< Whether runs are judged by how soon they are solved, and not by their figures.
  std::vector<Group> groups;
  Table results;
  Table differences;  ///< The settings that are not the same in all.
  std::string testName;
  Table tests;  ///< Empty for one experiment.
  std::vector<std::string> notes;
};

/// It never takes any text in `comparison` for markup or code. Throws `Error` where it would replace a file
/// that is not such a page.
void writeComparison(const Path& path, const Comparison& comparison);

}  // namespace neurula::page
