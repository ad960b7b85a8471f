#pragma once

#include <cstddef>
#include <vector>

namespace neurula::evolve {

/// The errors that a genome is selected on. Less is better.
struct Objectives {
  /// One for each case of the task, scaled so that 0.5 is the tolerance, and then one for each claim.
  std::vector<float> cases;
  /// The whole life in one number. It may be minus a return, and so has its own tolerance.
  float overall = 0;
  float unwired = 0;  ///< The share of the sensors and actuators that have no synapse.

  /// How close two errors must be to count as equal.
  struct Tolerances {
    float usual, overall;
  };

  /// The errors as one list: the cases, then `overall`, and last `unwired`.
  size_t size() const { return cases.size() + 2; }
  float operator[](size_t index) const {
    if (index < cases.size()) return cases[index];
    return index == cases.size() ? overall : unwired;
  }
  float toleranceAt(size_t index, Tolerances tolerances) const {
    return index == cases.size() ? tolerances.overall : tolerances.usual;
  }

  /// Makes these the means over `count` lives, where they were those over one fewer.
  void average(const Objectives& life, size_t count) {
    const auto move = [&](float& mean, float value) { mean += (value - mean) / static_cast<float>(count); };
    cases.resize(life.cases.size());
    for (size_t index = 0; index < cases.size(); ++index) move(cases[index], life.cases[index]);
    move(overall, life.overall);
    move(unwired, life.unwired);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(cases, overall, unwired);
  }
};

}  // namespace neurula::evolve
