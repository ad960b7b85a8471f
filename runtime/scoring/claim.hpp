#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "runtime/scoring/outcome.hpp"
#include "support/error.hpp"

namespace neurula {

/// Something that is true or false of one life, such as `peak(apt0, after) > 2 * mean(apt0, 80..89)`.
struct Claim {
  // clang-format off
  enum class Measure : uint8_t {
    One, OfModel, Fitness, WorstError, Misses, WiringEnd, Injured, Regrown, Repair, Neurons, Synapses, Delay,
    Mean, Peak, Low, Pulses, Period,
  };
  // clang-format on
  enum class Relation : uint8_t { AtMost, AtLeast, Equal, Unequal, Below, Above };

  /// A phase or one repeat of it, or else a range of steps with both ends included.
  struct Window {
    static constexpr uint64_t kAllRepeats = 0;
    static constexpr uint64_t kLastRepeat = ~uint64_t{0};

    std::string phase;
    uint64_t repeat = kAllRepeats;  ///< From 1.
    uint64_t firstStep = 0;
    uint64_t lastStep = 0;
  };

  /// `factor * measure(names..., window)`.
  struct Side {
    double factor = 1;
    Measure measure = Measure::One;
    std::vector<std::string> names;  ///< Its arguments. For `OfModel`, the measure's own name.
    Window window;

    bool hasWindow() const { return measure >= Measure::Mean; }
    /// Whether it looks at the organism or its steps, and so at more than the life's outcome.
    bool needsOrganism() const {
      return (measure >= Measure::WiringEnd && measure <= Measure::Repair) ||
             (measure != Measure::OfModel && !names.empty());
    }
  };

  /// The value of a side's measure in one life, or else why it has none.
  struct Reading {
    std::optional<double> value;
    std::string_view whyNot;
  };

  std::string text;
  Origin origin;
  std::array<Side, 2> sides;
  Relation relation = Relation::Equal;

  /// `modelMeasures` are the measures that models add. Throws `Error` at `origin`.
  static Claim parse(std::string_view text, const Origin& origin,
                     std::span<const std::string_view> modelMeasures = {});

  /// Reads a side that does not need the organism. `modelMeasures` name the outcome's `measures`. Throws
  /// `Error` for a measure of another model.
  Reading read(const Side& side, const Outcome& outcome,
               std::span<const std::string_view> modelMeasures) const;
  /// Nothing where the claim holds of its sides' readings. Otherwise what was seen, such as "0.3 > 0.5".
  std::optional<std::string> failure(const std::array<Reading, 2>& readings) const;
};

}  // namespace neurula
