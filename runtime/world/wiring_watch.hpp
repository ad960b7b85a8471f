#pragma once

#include "runtime/world/life.hpp"

namespace neurula {

/// Notices a life that is judged while it is still wiring itself up. Rewiring after an injury does not count.
class WiringWatch final : public Observer {
 public:
  struct Overlap {
    uint64_t firstScored, lastWired;
  };

  /// Counts a step as scored, although the task may not score it.
  void expectAt(uint64_t step) { firstScored_ = std::min(firstScored_, step); }

  void observe(const Step& step) override {
    if (step.reward) expectAt(step.number);
    const uint32_t justTaken = step.organism.age() - 1;
    if (step.organism.lastWired() != justTaken) return;
    const std::vector<Injury>& injuries = step.organism.habitat().tissue().injuries;
    if (injuries.empty() || justTaken < injuries.front().step) lastWired_ = step.number;
  }

  std::optional<Overlap> overlap() const {
    return lastWired_ >= firstScored_ ? std::optional(Overlap{firstScored_, *lastWired_}) : std::nullopt;
  }

 private:
  uint64_t firstScored_ = kMaxSteps;
  std::optional<uint64_t> lastWired_;
};

}  // namespace neurula
