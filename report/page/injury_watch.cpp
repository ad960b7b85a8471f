#include "report/page/injury_watch.hpp"

#include <algorithm>
#include <utility>

namespace neurula::page {

void InjuryWatch::observe(const Step& step) {
  if (losses_.size() == kMostLosses) return;
  const Organism& organism = step.organism;
  const auto injuriesIn = [&](uint32_t number) {
    return std::ranges::equal_range(organism.injuries(), number, {}, &Injury::step);
  };

  if (const auto injuries = injuriesIn(organism.age() - 1); !injuries.empty()) {
    const Snapshot after = organism.snapshot();
    std::erase_if(cellsBefore_, [&](const Snapshot::Cell& cell) {
      const auto covers = [&](const Injury& injury) { return injury.covers(cell.type, cell.position); };
      return after.indexOf(cell.id) < after.cells.size() || std::ranges::none_of(injuries, covers);
    });
    cellsBefore_.resize(std::min(cellsBefore_.size(), kMostCellsInLoss));
    losses_.push_back({organism.age() - 1, organism.neuronsInjured() - injuredBefore_, cellsBefore_});
    cellsBefore_.clear();
    injuredBefore_ = organism.neuronsInjured();
  }
  if (!injuriesIn(organism.age()).empty()) cellsBefore_ = organism.snapshot().cells;
}

}  // namespace neurula::page
