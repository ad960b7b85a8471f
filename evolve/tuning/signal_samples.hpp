#pragma once

#include <map>
#include <span>
#include <vector>

#include "compiler/ir/genome.hpp"
#include "runtime/tasks/schedule.hpp"
#include "support/sample.hpp"

namespace neurula::evolve {

/// Typical values of what a neuron reads, by which the search knows a signal's usual level and its spread.
/// A sensor's come from rows of inputs, where there are any, and the reward is mostly 0. All others are
/// spread evenly from 0 to 1.
class SignalSamples {
 public:
  /// `rows` may be null, and must otherwise outlive it.
  explicit SignalSamples(const Rows* rows);

  /// The samples of one signal. Those of the sensors that share an index are from one row.
  std::span<const float> of(ir::Operand signal);
  /// A gene's value in each sample, in a neuron that passes its tests of type.
  std::vector<float> of(ir::Gene gene);

  /// Whether the signal's samples are all 0 or 1.
  bool isBinary(ir::Operand signal);

 private:
  const Rows* rows_;
  size_t count_;
  std::map<ir::Operand, std::vector<float>> known_;
};

/// The mean and the spread of some values.
Sample summaryOf(std::span<const float> values);

}  // namespace neurula::evolve
