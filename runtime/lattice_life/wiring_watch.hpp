#pragma once

#include "runtime/lattice_life/life.hpp"

namespace neurula {

/// Notices a life that is judged while it is still wiring itself up. Rewiring after an injury does not count.
class WiringWatch final : public Observer {
 public:
  void observe(const Step& step) override {
    if (step.reward) firstScored_ = std::min(firstScored_, step.number);
    const uint32_t justTaken = step.organism.age() - 1;
    if (step.organism.lastWired() != justTaken) return;
    const std::vector<Injury>& injuries = step.organism.injuries();
    if (injuries.empty() || justTaken < injuries.front().step) lastWired_ = step.number;
  }

  bool needsEveryStep() const override { return false; }

  /// Nothing where no synapse was made.
  std::optional<WiringTimes> times() const {
    return lastWired_ ? std::optional(WiringTimes{firstScored_, *lastWired_}) : std::nullopt;
  }
  /// The times, where wiring ended no sooner than scoring began.
  std::optional<WiringTimes> lateWiring() const {
    return lastWired_ >= firstScored_ ? times() : std::nullopt;
  }

 private:
  uint64_t firstScored_ = kMaxSteps;
  std::optional<uint64_t> lastWired_;
};

}  // namespace neurula
