#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace neurula::evolve {

/// What a search for diversity has to show: the best genome in each cell of a map, or those on a front.
struct EliteTable {
  struct Measure {
    std::string name;
    double width = 1;  ///< Of a cell.
  };
  /// Where an elite stands in one measure. Either is nothing where its lives gave that measure no value.
  struct Place {
    std::optional<double> cell;  ///< The lower end of the cell that it won.
    std::optional<double> value;
  };
  struct Row {
    std::vector<Place> places;  ///< By measure.
    double error = 0;
    double fitness = 0;
    double passed = 0;  ///< The share of its lives that met the goal.
    /// How many lives the figures and the `value`s are means of, and whether those had fresh seeds. Otherwise
    /// they are the lives that selected it.
    uint32_t lives = 0;
    bool isFresh = false;
    std::string genome;
  };

  bool isFront = false;
  std::vector<Measure> measures;
  std::vector<Row> rows;  ///< In the order of their cells.
};

}  // namespace neurula::evolve
