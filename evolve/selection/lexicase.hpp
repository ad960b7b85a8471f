#pragma once

#include <span>

#include "evolve/selection/objectives.hpp"
#include "support/random.hpp"

namespace neurula::evolve {

/// Lexicase selection. It takes the objectives in a random order, and each keeps only the candidates that are
/// within tolerance of the best of those left. So one that alone is right in some case can breed, however
/// poor its mean.
class LexicaseSelection {
 public:
  /// An index into `candidates`, which must not be empty, and must all have as many objectives.
  size_t select(std::span<const Objectives* const> candidates, Objectives::Tolerances tolerances,
                Random& random);

 private:
  std::vector<uint32_t> pool_, order_;  ///< Kept to reuse their memory.
};

}  // namespace neurula::evolve
