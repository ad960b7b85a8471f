#pragma once

#include <limits>
#include <memory>

#include "compiler/ir/genome.hpp"
#include "runtime/model/life_request.hpp"
#include "support/settings.hpp"

namespace neurula::evolve {

/// A measure's value in one life, where it has one.
using Reading = std::optional<float>;

/// One direction of a map: what is measured, and how its values fall into cells.
class Measure {
 public:
  /// The cell of what has no value. It comes after all others.
  static constexpr int32_t kNoCell = std::numeric_limits<int32_t>::max();

  /// Reads `genes` or a side of a claim, with an optional width, as in `synapses by 4`. Throws `Error`, which
  /// names the `setting`.
  Measure(std::string_view text, const Assignment& setting);

  const std::string& name() const { return name_; }
  double width() const { return width_; }
  /// What the constructor reads.
  std::string text() const;

  /// A claim with the measure on its left side, so that a life's findings have its value. Null for `genes`.
  const Claim* probe() const { return probe_.get(); }
  /// A probe's entry of `LifeFindings::values`, where that is finite.
  static Reading readingOf(std::optional<double> value);

  /// Cells are numbered from the one that starts at 0. The mean of a count is rounded first.
  int32_t cellOf(Reading value) const;
  /// Where a cell starts. Nothing for `kNoCell`.
  std::optional<double> startOf(int32_t cell) const;

 private:
  double usualWidth() const { return isCount_ ? 1 : 0.1; }

  std::string name_;
  std::shared_ptr<const Claim> probe_;
  bool isCount_ = true;
  double width_ = 1;
};

/// The measures that a setting names.
struct Measures {
  static constexpr size_t kMost = 4;

  /// Reads measures between commas. Throws `Error`.
  static Measures parse(const Assignment& assignment);
  /// What `parse` reads.
  std::string text() const;
  /// The probes of those that have one, in order.
  std::vector<const Claim*> probes() const;

  std::vector<Measure> list;
};

}  // namespace neurula::evolve
