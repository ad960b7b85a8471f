#pragma once

#include <array>
#include <optional>
#include <vector>

#include "support/error.hpp"

namespace neurula {

/// Something that is true or false of one life, such as `peak(apt0, after) > 2 * mean(apt0, 80..89)`.
struct Claim {
  // clang-format off
  enum class Measure : uint8_t {
    One, Epochs, Hid1, Hid2, Hid12, Fitness, WorstError, WiringEnd, Neurons, Synapses, Delay, Mean, Peak, Low, Pulses, Period,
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
    std::vector<std::string> names;
    Window window;

    bool hasWindow() const { return measure >= Measure::Mean; }
  };

  std::string text;
  Origin origin;
  std::array<Side, 2> sides;
  Relation relation = Relation::Equal;

  /// Throws `Error` at `origin`.
  static Claim parse(std::string_view text, const Origin& origin);
  /// Nothing where the sides' values are in its relation. Otherwise the claim with those values: "0.3 > 0.5".
  std::optional<std::string> failure(double left, double right) const;
};

}  // namespace neurula
