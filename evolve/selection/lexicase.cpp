#include "evolve/selection/lexicase.hpp"

#include <algorithm>
#include <numeric>

#include "support/assert.hpp"

namespace neurula::evolve {

size_t LexicaseSelection::select(std::span<const Objectives* const> candidates,
                                 Objectives::Tolerances tolerances, Random& random) {
  NEURULA_ASSERT(!candidates.empty());
  const Objectives& first = *candidates.front();
  pool_.resize(candidates.size());
  std::iota(pool_.begin(), pool_.end(), 0);
  order_.resize(first.size());
  std::iota(order_.begin(), order_.end(), 0);

  for (size_t left = order_.size(); left > 0 && pool_.size() > 1; --left) {
    std::swap(order_[left - 1], order_[random.below(left)]);
    const uint32_t objective = order_[left - 1];
    const auto error = [&](uint32_t index) { return (*candidates[index])[objective]; };
    // Who is best, and who stays, cannot be predicted, so neither loop branches on it.
    float least = error(pool_.front());
    for (const uint32_t index : pool_) least = std::min(least, error(index));
    const float bound = least + first.toleranceAt(objective, tolerances);
    size_t kept = 0;
    for (const uint32_t index : pool_) {
      pool_[kept] = index;
      kept += error(index) > bound ? 0 : 1;
    }
    pool_.resize(kept);
  }
  return random.pick(pool_);
}

}  // namespace neurula::evolve
