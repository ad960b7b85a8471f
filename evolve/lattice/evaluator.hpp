#pragma once

#include "evolve/criteria.hpp"
#include "evolve/selection/objectives.hpp"

namespace neurula::evolve {

/// What selection knows of one life, in all of a search's scenarios.
struct Assessment {
  bool isAbandoned = false;  ///< It grew more neurons than its cap, and the rest means nothing.
  double fitness = 0;
  double surplus =
      0;  ///< As in `Criteria::surplus`, and below 0 for a life that is no better than a constant.
  Objectives errors;
  uint32_t neurons = 0;
  bool outputVaried = false;
};

/// Lives batches of genomes in a search's scenarios, for one thread, and turns their outcomes into errors.
class Evaluator {
 public:
  /// A genome's executable for each scenario.
  using Compiled = std::vector<std::unique_ptr<const Executable>>;

  struct Request {
    const Compiled* genome;
    uint64_t seed;
    uint32_t neuronCap = kNoNeuronCap;
  };

  /// The worlds must be of the lattice model. Both arguments must outlive it.
  Evaluator(const Criteria& criteria, const Engine& engine);

  /// Takes a genome that is optimised for its behaviour.
  Compiled compile(const ir::Genome& optimised) const;
  /// An assessment for each request, good until the next call.
  std::span<const Assessment> assess(std::span<const Request> batch, const std::atomic<bool>& stop);
  /// The simulator of a scenario, for lives that are not to be assessed.
  Simulator& simulator(size_t scenario) { return *scenarios_[scenario].simulator; }

  const Criteria& criteria() const { return criteria_; }
  /// How many `cases` an assessment's errors have.
  size_t cases() const { return cases_; }
  /// How many lives it has assessed.
  uint64_t lives() const { return lives_; }

 private:
  struct Scenario {
    std::unique_ptr<Simulator> simulator;
    size_t cases = 0;  ///< A task with very many has them pooled.
  };

  /// Adds a scenario's part to an assessment. Returns whether the life beats that scenario's constant.
  bool add(size_t scenario, const LifeRequest& life, Assessment& assessment) const;

  const Criteria& criteria_;
  const Engine& engine_;
  std::vector<Scenario> scenarios_;
  size_t cases_ = 0;
  double scoredScenarios_ = 0;
  uint64_t lives_ = 0;
  // These are kept to reuse their memory.
  std::vector<LifeRequest> requests_;
  std::vector<CaseErrors> errors_;
  std::vector<Assessment> assessments_;
};

}  // namespace neurula::evolve
