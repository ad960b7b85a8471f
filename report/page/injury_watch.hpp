#pragma once

#include <vector>

#include "runtime/lattice_life/life.hpp"

namespace neurula::page {

/// Notes which neurons the injuries of a life remove.
class InjuryWatch final : public Observer {
 public:
  /// All the injuries of one step.
  struct Loss {
    uint32_t step;
    uint64_t neurons;
    std::vector<Snapshot::Cell> cells;  ///< Those neurons, or some where they are very many.
  };

  void observe(const Step& step) override;

  /// The first of them, in order.
  const std::vector<Loss>& losses() const { return losses_; }

 private:
  static constexpr size_t kMostLosses = 200;
  static constexpr size_t kMostCellsInLoss = 2000;

  std::vector<Snapshot::Cell> cellsBefore_;  ///< Kept only for a step that has an injury.
  uint64_t injuredBefore_ = 0;
  std::vector<Loss> losses_;
};

}  // namespace neurula::page
