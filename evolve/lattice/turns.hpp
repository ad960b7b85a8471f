#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

namespace neurula::evolve {

/// Shares an island's lives between breeding and tuning. The tuner keeps its turn while each session improves
/// on the last. Breeding then gets a multiple of the lives that the failed session took, and that multiple
/// moves toward whichever of the two finds the island's best genomes.
class Turns {
 public:
  /// The multiples are powers of 2, and are given by their exponents.
  static constexpr int kLeastExponent = -3, kMostExponent = 3;

  Turns() = default;
  /// `usualExponent` is where the multiple starts, and returns to while neither makes progress.
  Turns(uint64_t firstLivesOfBreeding, int usualExponent)
      : livesOfBreeding_(firstLivesOfBreeding), usualExponent_(usualExponent), exponent_(usualExponent) {}

  bool isBreeding() const { return livesOfBreeding_ > 0; }
  void countLifeOfBreeding() { livesOfBreeding_ -= isBreeding() ? 1 : 0; }

  /// Takes the merit of a genome that was bred or came from another island.
  void noteBred(double merit, double leastGain) {
    if (raisesRecord(merit, leastGain)) breedingHasGained_ = hasNews_ = true;
  }
  void noteTuned(double merit, double leastGain) {
    if (!raisesRecord(merit, leastGain)) return;
    tuningHasGained_ = true;
    hasNews_ = false;
  }
  /// Whether the island's best genome is one that the tuner has not seen. It says so only once.
  bool takeNews() { return std::exchange(hasNews_, false); }

  /// Ends the tuner's turn, after a session of so many lives.
  void passToBreeding(uint64_t lives) {
    const int toUsual = (usualExponent_ > exponent_ ? 1 : 0) - (usualExponent_ < exponent_ ? 1 : 0);
    exponent_ += breedingHasGained_ == tuningHasGained_ ? toUsual : (breedingHasGained_ ? 1 : -1);
    exponent_ = std::clamp(exponent_, kLeastExponent, kMostExponent);
    breedingHasGained_ = tuningHasGained_ = false;
    livesOfBreeding_ = 1 + static_cast<uint64_t>(std::ldexp(static_cast<double>(lives), exponent_));
  }

  bool isValid() const {
    const auto isInRange = [](int exponent) {
      return exponent >= kLeastExponent && exponent <= kMostExponent;
    };
    return isInRange(exponent_) && isInRange(usualExponent_) && std::isfinite(record_);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(livesOfBreeding_, usualExponent_, exponent_, record_, breedingHasGained_, tuningHasGained_,
            hasNews_);
  }

 private:
  bool raisesRecord(double merit, double leastGain) {
    if (merit <= record_ + leastGain) return false;
    record_ = merit;
    return true;
  }

  uint64_t livesOfBreeding_ = 0;  ///< What is left of its turn.
  int32_t usualExponent_ = 0, exponent_ = 0;
  /// The highest merit that the island has ever had.
  double record_ = std::numeric_limits<double>::lowest();
  bool breedingHasGained_ = false, tuningHasGained_ = false;
  bool hasNews_ = false;
};

}  // namespace neurula::evolve
