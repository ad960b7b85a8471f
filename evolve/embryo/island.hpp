#pragma once

#include "evolve/embryo/embryo_search.hpp"
#include "evolve/embryo/encoding.hpp"

namespace neurula::evolve {

/// Grows and trains an embryo search's genotypes, for one thread. Its arguments must outlive it.
class EmbryoEvaluator {
 public:
  EmbryoEvaluator(const Problem& itsProblem, const EmbryoSettings& itsSettings, const Encoding& itsEncoding,
                  const LearnerFactory& makeLearner);

  /// One life: the sum over every scenario and the run's own seeds.
  embryo::Learning evaluate(const Alleles& alleles, const std::atomic<bool>& stop);
  double fitnessOf(const embryo::Learning& sum) const;
  /// Minus the mean number of epochs, less a fraction that tells apart those that take as long.
  double meritOf(const embryo::Learning& sum) const;

  const Problem& problem;
  const EmbryoSettings& settings;
  const Encoding& encoding;
  std::vector<std::unique_ptr<embryo::Simulator>> simulators;  ///< By scenario.

 private:
  std::vector<uint64_t> seeds_;
  double patterns_ = 0, outputs_ = 0;  ///< How many one life has in all.
};

/// Bowers and Bullinaria's steady-state genetic algorithm, from one migration to the next.
EpochResult runEmbryoEpoch(const EpochJob& job, EmbryoEvaluator& evaluator, const std::atomic<bool>& stop);
/// As `Worker::validate`.
void validateEmbryoEpoch(const EpochResult& result, const EmbryoEvaluator& evaluator);

/// As `Method::genotypesOf`.
std::vector<Bytes> embryoGenotypes(const Bytes& state, bool isOfVersion1);

/// The `changes` of a `Descent`, in words.
std::string describeEmbryoChanges(uint32_t changes);

}  // namespace neurula::evolve
