#pragma once

#include "runtime/world/claim.hpp"
#include "runtime/world/life.hpp"

namespace neurula {

/// One side of a claim, measured in one life.
class Gauge {
 public:
  /// A value, or else why there is none.
  struct Reading {
    std::optional<double> value;
    std::string_view whyNot;
  };

  /// Throws `Error` where the side names something that the world does not have.
  Gauge(const Claim::Side& side, const World& world, const Origin& origin);

  void observe(const Observer::Step& step);
  /// Without the side's factor.
  Reading read(const Outcome& outcome, const Organism& organism) const;
  /// The first step that it looks at, for a measure over a window.
  std::optional<uint64_t> firstStep() const {
    return side_.hasWindow() ? std::optional(first_) : std::nullopt;
  }

 private:
  enum class Signal : uint8_t { Output, Neurons, Synapses };

  void findWindow(const World& world, const Origin& origin);
  Reading readWindow() const;
  Reading readNetwork(const Organism& organism) const;

  const Claim::Side& side_;
  std::vector<ir::Operand> cells_;  ///< The types that it names.
  Signal signal_ = Signal::Output;
  uint64_t first_ = 0, last_ = 0;

  uint64_t samples_ = 0;
  double sum_ = 0, peak_ = 0, low_ = std::numeric_limits<double>::infinity();
  bool wasHigh_ = false;
  uint64_t rises_ = 0, firstRise_ = 0, lastRise_ = 0;
};

/// Watches one life, and then says whether a claim held.
class ClaimJudge final : public Observer {
 public:
  ClaimJudge(const Claim& claim, const World& world);

  void observe(const Step& step) override;
  std::span<const Gauge> gauges() const { return gauges_; }

  /// Nothing where the claim held. Otherwise the claim with the values that were seen: "0.3 > 0.5".
  std::optional<std::string> failure(const Outcome& outcome, const Organism& organism) const;

 private:
  const Claim& claim_;
  std::array<Gauge, 2> gauges_;
};

}  // namespace neurula
