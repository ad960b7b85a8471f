#pragma once

#include <algorithm>
#include <array>

#include "evolve/variation/variation.hpp"

namespace neurula::evolve {

/// How often each kind of `Change` has lately made a child that was better than its parent.
class OperatorRecord {
 public:
  /// Counts a child. `changes` has a bit for each kind that made it.
  void add(uint32_t changes, bool isBetter) {
    constexpr float kKept = 1 - 1.0F / 512;
    const auto count = [&](Count& each) {
      each.children = kKept * each.children + 1;
      each.successes = kKept * each.successes + (isBetter ? 1 : 0);
    };
    count(all_);
    for (size_t change = 0; change < byChange_.size(); ++change)
      if ((changes >> change & 1U) != 0) count(byChange_[change]);
  }

  /// What an operator's weight is multiplied by: its rate of success over that of all. It is bounded, since a
  /// change that only prepares for another is never a success by itself.
  float factorOf(Change change) const {
    constexpr float kLeast = 1.0F / 3, kMost = 3;
    constexpr float kSuccessesTakenOnTrust = 2;
    const Count& own = byChange_[static_cast<size_t>(change)];
    const float expected = own.children * all_.successes / std::max(all_.children, 1.0F);
    return std::clamp((own.successes + kSuccessesTakenOnTrust) / (expected + kSuccessesTakenOnTrust), kLeast,
                      kMost);
  }

  bool isValid() const { return all_.isValid() && std::ranges::all_of(byChange_, &Count::isValid); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(all_, byChange_);
  }

 private:
  struct Count {
    float children = 0, successes = 0;

    bool isValid() const { return successes >= 0 && successes <= children && children < 1e6F; }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(children, successes);
    }
  };

  Count all_;
  std::array<Count, 32> byChange_;  ///< One for each bit of a set of changes.
};

}  // namespace neurula::evolve
