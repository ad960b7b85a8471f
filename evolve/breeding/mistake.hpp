#pragma once

#include <vector>

#include "runtime/tasks/schedule.hpp"

namespace neurula::evolve {

/// A row of a table in which a genome gives a wrong output.
struct Mistake {
  const Rows* table;
  size_t row = 0;
  uint32_t actuator = 0;

  /// Whether the output should have been high.
  bool isTooLow() const { return wantsHigh(row); }
  /// Drops each of the sensors in turn, unless the others could not tell this row from one with the opposite
  /// target.
  void keepTellingSensors(std::vector<uint32_t>& sensors) const;

 private:
  bool wantsHigh(size_t someRow) const { return table->expected(someRow)[actuator] >= 0.5F; }
};

}  // namespace neurula::evolve
