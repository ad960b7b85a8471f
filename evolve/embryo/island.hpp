#pragma once

#include "evolve/embryo/embryo_search.hpp"

namespace neurula::evolve {

/// What one thread of an embryo search works with.
class Laboratory {
 public:
  Laboratory(const EmbryoProblem& itsProblem, const Engine& engine);

  /// The sum over the run's own seeds, which is one life.
  embryo::Learning evaluate(const Alleles& alleles);
  double fitnessOf(const embryo::Learning& sum) const;
  double meritOf(const embryo::Learning& sum) const;

  const EmbryoProblem& problem;
  embryo::Nursery nursery;
  std::unique_ptr<Encoding> encoding;
  std::vector<uint64_t> seeds;
};

/// Bowers and Bullinaria's steady-state genetic algorithm, from one migration to the next.
EpochResult runEmbryoEpoch(const EpochJob& job, Laboratory& laboratory, const std::atomic<bool>& stop);
/// As `Worker::validate`.
void validateEmbryoEpoch(const EpochResult& result, const Laboratory& laboratory);

/// The `changes` of a `Descent`, in words.
std::string describeEmbryoChanges(uint32_t changes);

}  // namespace neurula::evolve
