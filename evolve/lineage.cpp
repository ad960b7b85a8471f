#include "evolve/lineage.hpp"

#include <algorithm>
#include <cmath>

namespace neurula::evolve {

constexpr size_t kMostLinks = 48;

bool Lineage::isValid() const {
  return links_.size() <= kMostLinks &&
         std::ranges::all_of(links_, [](const Descent& link) { return std::isfinite(link.fitness); });
}

void Lineage::extend(const Descent& descent) {
  if (links_.size() >= kMostLinks) {
    const auto before =
        std::adjacent_find(links_.begin(), links_.end() - 1,
                           [](const Descent& a, const Descent& b) { return b.fitness <= a.fitness; });
    const auto forgotten = (before == links_.end() - 1 ? links_.begin() : before) + 1;
    std::next(forgotten)->omitted += forgotten->omitted + 1;
    links_.erase(forgotten);
  }
  links_.push_back(descent);
}

}  // namespace neurula::evolve
