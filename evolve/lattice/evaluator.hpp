#pragma once

#include "evolve/breeding/idioms.hpp"
#include "evolve/criteria.hpp"
#include "evolve/diversity/measures.hpp"
#include "evolve/selection/objectives.hpp"
#include "runtime/lattice_life/adult_variants.hpp"

namespace neurula::evolve {

/// What selection knows of one life, in all of a search's scenarios.
struct Assessment {
  bool isAbandoned = false;  ///< It grew more neurons than its cap, and the rest means nothing.
  double fitness = 0;
  /// As in `Criteria::surplus`, and below 0 for a life that is no better than a constant.
  double surplus = 0;
  Objectives errors;
  /// For each of `Evaluator::actuatorsWithTargets`: its mean squared error, averaged over the scenarios.
  std::vector<float> squaredErrors;
  std::vector<Reading> readings;  ///< For each of the evaluator's probes, in the first scenario.
  uint32_t neurons = 0;
  bool outputVaried = false;
};

/// Lives batches of genomes in a search's scenarios, for one thread, and turns their outcomes into errors.
/// Of several sizes, a genome lives at each only once it has shown promise at the one before.
class Evaluator {
 public:
  /// A genome's executable for each scenario.
  using Compiled = std::vector<std::shared_ptr<const Executable>>;

  struct Request {
    const Compiled* genome;
    uint64_t seed;
    uint32_t neuronCap = kNoNeuronCap;
    /// Whether the genome may solve the task, so that it must have the very life that the goal speaks of.
    /// Otherwise a long table's rows are trials of its adult, which is many times as fast.
    bool isInEarnest = false;
  };

  /// The worlds must be of the lattice model. The arguments must outlive it, and so must the `probes`, which
  /// are those of `Measure`s.
  Evaluator(const Criteria& criteria, const Engine& engine, std::span<const Claim* const> probes = {});

  /// A genome without what cannot change its errors. Where a program judges the lives, that is nothing.
  ir::Genome optimised(const ir::Genome& genome) const;
  Compiled compile(const ir::Genome& genome) const { return compileOptimised(optimised(genome)); }
  /// The same for a genome as `optimised` gives it.
  Compiled compileOptimised(const ir::Genome& optimised) const;
  /// An assessment for each request, good until the next call.
  std::span<const Assessment> assess(std::span<const Request> batch, const std::atomic<bool>& stop);
  /// The same for genomes that differ only in their numbers. On a data set that is faster, by
  /// `AdultVariants`.
  std::span<const Assessment> assessVariants(std::span<const ir::Genome> genomes, uint64_t seed,
                                             uint32_t neuronCap, const std::atomic<bool>& stop);

  const Criteria& criteria() const { return criteria_; }
  /// How many `cases` an assessment's errors have.
  size_t cases() const { return cases_; }
  /// How many actuators all scenarios have, where each scores them against targets. Otherwise 0.
  uint32_t actuatorsWithTargets() const { return actuatorsWithTargets_; }
  /// The first scenario's world, as its lives have it.
  const LatticeWorld& firstWorld() const { return *scenarios_.front().world; }
  /// The rows of that world's task. Null where it has none.
  const Rows* rows() const { return firstWorld().task ? firstWorld().task->rows() : nullptr; }
  bool hasInjuries() const;
  /// Whether the first scenario's targets depend on nothing but the inputs of the moment.
  bool isTimeless() const;
  /// One of the wrong outputs that these errors show, at random. Nothing unless the first scenario is a
  /// table, and the errors have its cases.
  std::optional<Mistake> drawMistake(const Objectives& errors, Random& random) const;
  /// How many lives it has assessed.
  uint64_t lives() const { return lives_; }

 private:
  struct Scenario {
    std::shared_ptr<const LatticeWorld> world;  ///< As `World::forSelection` gives it.
    std::optional<ConstantBaseline> baseline;
    std::unique_ptr<Simulator> simulator;
    std::unique_ptr<Simulator> quickSimulator;  ///< For lives that are not in earnest. It may be null.
    size_t claims = 0;                          ///< How many of its claims are cases too.
    size_t cases = 0;                           ///< A task with very many has them pooled.
  };

  /// How a request has fared so far.
  struct Progress {
    bool beatsConstant = false;
    std::vector<uint8_t> goesOnFrom;  ///< By scenario: whether it is to live at the next size.
  };

  /// These come before and after the scenarios of a batch of `count`.
  void startAssessments(size_t count);
  std::span<const Assessment> finishAssessments(size_t count);
  /// Cleared errors for the life in a scenario of the batch's request with this index.
  CaseErrors* freshErrors(size_t scenario, size_t index);
  /// Lives those of the batch that have come as far as this scenario, and adds it to every assessment.
  void assessIn(size_t scenario, std::span<const Request> batch, const std::atomic<bool>& stop);
  void add(size_t scenario, const LifeRequest& life, Assessment& assessment, Progress& progress) const;
  /// Adds a size that was not tried, with the worst errors.
  void addUntried(size_t scenario, Assessment& assessment) const;

  const Criteria& criteria_;
  const Engine& engine_;
  std::vector<Scenario> scenarios_;
  std::optional<AdultVariants> variants_;  ///< Only where the one scenario is a data set.
  size_t probes_;
  LifeQuery probingQuery_;  ///< The claims of the first scenario that count, and then the probes.
  size_t cases_ = 0;
  uint32_t actuatorsWithTargets_;
  double scoredScenarios_ = 0;
  double measuredScenarios_ = 0;  ///< Those of the scored ones that count toward fitness.
  bool isJudged_ = false;         ///< Whether the scenarios are `JudgedWorld`s.
  uint64_t lives_ = 0;
  // These are kept to reuse their memory.
  std::vector<LifeRequest> requests_;
  std::vector<CaseErrors> errors_;
  std::vector<Assessment> assessments_;
  std::vector<Progress> progress_;
};

}  // namespace neurula::evolve
