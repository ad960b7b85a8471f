#pragma once

#include <array>

#include "runtime/world/life.hpp"

namespace neurula {

/// Something that is true or false of one life, such as `peak(apt0, 120..129) > 2 * mean(apt0, 80..89)`.
struct Claim {
  enum class Measure : uint8_t { One, Fitness, WorstError, Neurons, Synapses, Mean, Peak, Low };
  enum class Relation : uint8_t { AtMost, AtLeast, Equal, Unequal, Below, Above };

  /// `factor * measure`.
  struct Side {
    double factor = 1;
    Measure measure = Measure::One;
    // For a measure of an output over a window of steps, both ends included:
    std::string output;
    uint64_t firstStep = 0;
    uint64_t lastStep = 0;

    bool hasWindow() const { return measure >= Measure::Mean; }
  };

  std::string text;
  Origin origin;
  std::array<Side, 2> sides;
  Relation relation = Relation::Equal;

  /// Throws `Error` at `origin`.
  static Claim parse(std::string_view text, const Origin& origin);
};

/// Watches one life, and then says whether a claim held.
class ClaimJudge final : public Observer {
 public:
  /// Throws `Error` where the claim names an output or a step that the world does not have.
  ClaimJudge(const Claim& claim, const World& world);

  void observe(const Step& step) override;

  bool holds(const Outcome& outcome) const;
  /// The claim with the values that were seen: "0.3 > 0.5".
  std::string seen(const Outcome& outcome) const;

 private:
  struct Window {
    size_t actuator = 0;
    double sum = 0;
    double peak = 0;
    double low = 1;
  };

  double valueOf(size_t side, const Outcome& outcome) const;

  const Claim& claim_;
  std::array<Window, 2> windows_;
};

}  // namespace neurula
