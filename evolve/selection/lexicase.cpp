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
    const float bound = error(std::ranges::min(pool_, {}, error)) + first.toleranceAt(objective, tolerances);
    std::erase_if(pool_, [&](uint32_t index) { return error(index) > bound; });
  }
  return random.pick(pool_);
}

}  // namespace neurula::evolve
