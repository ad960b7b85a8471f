#pragma once

#include "runtime/random.hpp"
#include "runtime/world/nursery.hpp"

namespace neurula::evolve {

/// What selection knows of one life.
struct Assessment {
  double fitness = 0;
  /// Every scored output was within less than 0.5 of what was expected.
  bool passes = false;
  /// The mean error in each of the task's cases. A task with very many has them pooled.
  std::vector<float> caseErrors;
  /// In [0, 1]. Outputs that should be high weigh as much in it as those that should be low, however few they
  /// are.
  float balancedError = 1;
  uint32_t neurons = 0;
  uint32_t unwired = 0;  ///< Sensors and actuators that have no synapse.
  bool outputVaried = false;
};

/// Lives genomes in a search's world, and counts the lives.
class Assessor {
 public:
  Assessor(const Venue& venue, const Engine& engine) : nursery_(venue, &engine), engine_(engine) {}

  /// Takes a genome that is optimised for its behaviour.
  std::unique_ptr<const Executable> compile(const ir::Genome& optimised) const;

  /// An assessment for each order, good until the next call. A life that grows more neurons than its cap is
  /// abandoned, and is wrong in every case.
  std::span<Assessment> liveAll(std::span<LifeOrder> batch);
  Assessment live(const Executable& executable, uint64_t seed, uint32_t neuronCap = kNoNeuronCap);

  /// How many errors an assessment has.
  size_t cases() const;
  uint64_t lives() const { return lives_; }
  const World& world() const { return nursery_.world(); }

 private:
  Nursery nursery_;
  const Engine& engine_;
  std::vector<Ledger> ledgers_;
  std::vector<Assessment> assessments_;
  uint64_t lives_ = 0;
};

}  // namespace neurula::evolve
