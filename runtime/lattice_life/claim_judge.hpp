#pragma once

#include <functional>

#include "runtime/lattice_life/life.hpp"
#include "runtime/scoring/claim.hpp"

namespace neurula {

/// Measures one side of a claim that needs the organism, in one life.
class Gauge {
 public:
  using Reading = Claim::Reading;

  /// Throws `Error` where the side names something that the world does not have.
  Gauge(const Claim::Side& side, const LatticeWorld& world, const Origin& origin);

  bool hasWindow() const { return side_.hasWindow(); }
  /// The first and the last step of its window.
  uint64_t firstStep() const { return first_; }
  uint64_t lastStep() const { return last_; }
  /// Must see each step of its window, and the one before those.
  void observe(const Observer::Step& step);
  /// `snapshot` gives that of the organism, which is costly and seldom needed.
  Reading read(const Organism& organism, const std::function<const Snapshot&()>& snapshot) const;

 private:
  enum class Signal : uint8_t { Output, Neurons, Synapses };

  void findWindow(const LatticeWorld& world, const Origin& origin);
  Reading readWindow() const;
  Reading readNetwork(const Snapshot& snapshot, const Tissue& tissue) const;

  const Claim::Side& side_;
  std::vector<ir::Operand> cells_;  ///< The types that it names.
  Signal signal_ = Signal::Output;
  uint64_t first_ = 0, last_ = 0;

  uint64_t samples_ = 0;
  double sum_ = 0, peak_ = 0, low_ = std::numeric_limits<double>::infinity();
  bool wasHigh_ = false;
  uint64_t rises_ = 0, firstRise_ = 0, lastRise_ = 0;
};

/// Watches one life, and then says which claims held. A step costs only the windows that are open in it.
class ClaimJudge final : public Observer {
 public:
  /// The arguments must outlive it. Throws `Error` for a claim that names what the world lacks.
  ClaimJudge(std::span<const Claim* const> claims, const LatticeWorld& world);

  void observe(const Step& step) override;
  bool needsEveryStep() const override { return std::ranges::any_of(gauges_, &Gauge::hasWindow); }
  /// Whether a claim compares the life with the same one in which nothing grows back after an injury.
  bool measuresRepair() const;
  /// The parts of the findings that are about claims. `unrepaired` is the outcome of that other life, if it
  /// `measuresRepair`.
  LifeFindings findings(const Outcome& outcome, const Organism& organism,
                        const Outcome& unrepaired = {}) const;

 private:
  std::span<const Claim* const> claims_;
  std::span<const std::string_view> measureNames_;
  std::vector<Gauge> gauges_;    ///< For each side that needs the organism, in order.
  std::vector<Gauge*> waiting_;  ///< Those whose windows have yet to open, the soonest last.
  std::vector<Gauge*> open_;
  std::vector<uint64_t> firstSteps_;  ///< By claim: the earliest step of its windows, or `kMaxSteps`.
};

}  // namespace neurula
