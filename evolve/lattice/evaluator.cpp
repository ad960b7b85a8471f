#include "evolve/lattice/evaluator.hpp"

#include <ranges>

#include "compiler/ir/optimise.hpp"
#include "evolve/lattice/judged_world.hpp"
#include "evolve/lattice/life_errors.hpp"
#include "runtime/lattice_life/simulator.hpp"
#include "runtime/tasks/data_rows.hpp"

namespace neurula::evolve {
namespace {

/// In a table every row must come right, and pooling hides which are not.
constexpr size_t kMostCasesOfTable = 2048;
constexpr size_t kMostClaims = 64;

/// The world of a long truth table, with each row as a trial that is scored as early as the table would score
/// it. A network with no memory gives the same outputs there. Null for any other world.
std::shared_ptr<const LatticeWorld> withRowsAsTrials(const LatticeWorld& world) {
  constexpr size_t kFewestRows = 32;
  const auto* table = dynamic_cast<const TruthTable*>(world.task.get());
  if (table == nullptr || table->rows()->size() < kFewestRows || !world.hasOwnLength() ||
      world.goal.expectations || world.periphery().isSegmented || world.noise > 0 || world.tissue.adultAt ||
      !world.tissue.injuries.empty())
    return nullptr;
  const TableTiming& timing = table->timing();
  const auto trials = std::make_shared<LatticeWorld>(world);
  trials->task = std::make_shared<DataRows>(*table->rows(), timing.warmup, timing.hold - timing.scored + 1);
  trials->tissue.adultAt = timing.warmup;
  trials->steps = trials->task->length();
  return trials;
}

}  // namespace

Evaluator::Evaluator(const Criteria& criteria, const Engine& engine, std::span<const Claim* const> probes)
    : criteria_(criteria),
      engine_(engine),
      probes_(probes.size()),
      actuatorsWithTargets_(criteria.periphery().actuators) {
  if (criteria.isUsers()) probingQuery_ = criteria.scenarios().front().query;
  probingQuery_.claims.insert(probingQuery_.claims.end(), probes.begin(), probes.end());
  for (const Criteria::Scenario& scenario : criteria.scenarios()) {
    if (const auto* judged = dynamic_cast<const JudgedWorld*>(scenario.world.get())) {
      scenarios_.push_back({.world = judged->inner(), .simulator = judged->makeSimulator({})});
      isJudged_ = true;
      actuatorsWithTargets_ = 0;
      measuredScenarios_ = ++scoredScenarios_;
      continue;
    }
    const std::shared_ptr<const LatticeWorld> world = asLattice(*scenario.world->forSelection());
    const size_t actuators = world->goal.tolerances.size();
    const std::shared_ptr<const LatticeWorld> quick = probes.empty() ? withRowsAsTrials(*world) : nullptr;
    const size_t cases = scenario.isScored ? casesIn(*world, quick ? kMostCasesOfTable : kMostCases) : 0;
    if (world->goal.isEpisodic || actuators != criteria.periphery().actuators) actuatorsWithTargets_ = 0;
    const size_t claims = criteria.isUsers() ? std::min(kMostClaims, scenario.query.claims.size()) : 0;
    const bool isMeasured = scenarios_.size() < criteria.measuredScenarios().size();
    scenarios_.push_back({world, world == scenario.world ? scenario.baseline : world->constantBaseline(),
                          world->makeSimulator({.engine = &engine}),
                          quick ? quick->makeSimulator({}) : nullptr, claims, cases});
    cases_ += cases + claims;
    scoredScenarios_ += scenario.isScored ? 1 : 0;
    measuredScenarios_ += scenario.isScored && isMeasured ? 1 : 0;
  }
  if (scenarios_.size() == 1 && firstWorld().data && !isJudged_ && probingQuery_.claims.empty())
    variants_.emplace(scenarios_.front().world, engine);
}

ir::Genome Evaluator::optimised(const ir::Genome& genome) const {
  return isJudged_ ? genome : optimise(genome, ir::Observed::Behaviour);
}

Evaluator::Compiled Evaluator::compileOptimised(const ir::Genome& optimised) const {
  if (isJudged_) return Compiled(scenarios_.size(), criteria_.firstWorld().compile(optimised, engine_, 1));
  Compiled compiled;
  for (size_t index = 0; index < scenarios_.size(); ++index) {
    // Lowering is the same at every size, and only chooses its engine by the world.
    const std::optional<size_t> smaller = criteria_.scenarios()[index].smaller;
    compiled.push_back(
        smaller ? compiled[*smaller]
                : std::make_shared<LatticeExecutable>(optimised, engine_, *scenarios_[index].world, 1));
  }
  return compiled;
}

bool Evaluator::hasInjuries() const {
  return std::ranges::any_of(scenarios_,
                             [](const Scenario& each) { return !each.world->tissue.injuries.empty(); });
}

std::optional<Mistake> Evaluator::drawMistake(const Objectives& errors, Random& random) const {
  const Scenario& first = scenarios_.front();
  if (dynamic_cast<const TruthTable*>(first.world->task.get()) == nullptr ||
      first.world->periphery().isSegmented || first.cases == 0 || errors.cases.size() != cases_)
    return std::nullopt;
  // Where several rows are pooled in one case, one wrong row raises its mean by only a part.
  const Rows& table = *rows();
  const size_t situations = std::min(first.cases / table.actuators, table.size());
  const size_t pooled = (table.size() + situations - 1) / situations;
  std::vector<uint32_t> wrong;
  for (uint32_t index = 0; index < situations * table.actuators; ++index)
    if (errors.cases[index] * static_cast<float>(pooled) >= Goal::kBinaryTolerance) wrong.push_back(index);
  if (wrong.empty()) return std::nullopt;
  const uint32_t index = random.pick(wrong);
  const size_t row = index / table.actuators + situations * random.below(pooled);
  const uint32_t actuator = index % table.actuators;
  if (row >= table.size() || table.sensors > criteria_.periphery().sensors) return std::nullopt;
  return Mistake{&table, row, actuator};
}

bool Evaluator::isTimeless() const {
  const LatticeWorld& world = *scenarios_.front().world;
  return !isJudged_ && (world.goal.isDataSet || dynamic_cast<const TableTask*>(world.task.get()) != nullptr);
}

std::span<const Assessment> Evaluator::assess(std::span<const Request> batch, const std::atomic<bool>& stop) {
  startAssessments(batch.size());
  for (size_t scenario = 0; scenario < scenarios_.size(); ++scenario) assessIn(scenario, batch, stop);
  return finishAssessments(batch.size());
}

std::span<const Assessment> Evaluator::assessVariants(std::span<const ir::Genome> genomes, uint64_t seed,
                                                      uint32_t neuronCap, const std::atomic<bool>& stop) {
  if (!variants_) {
    std::vector<Compiled> compiled(genomes.size());
    std::vector<Request> batch;
    for (size_t index = 0; index < genomes.size(); ++index) {
      compiled[index] = compile(genomes[index]);
      batch.push_back({&compiled[index], seed, neuronCap});
    }
    return assess(batch, stop);
  }

  startAssessments(genomes.size());
  requests_.clear();
  for (size_t index = 0; index < genomes.size(); ++index)
    requests_.push_back({nullptr, seed, neuronCap, freshErrors(0, index)});
  variants_->liveWhatFits(genomes, requests_, &stop);
  for (size_t index = 0; LifeRequest & request : requests_) {
    if (!request.outcome) {
      const Compiled compiled = compile(genomes[index]);
      request.executable = compiled.front().get();
      scenarios_.front().simulator->live({&request, 1}, &stop);
    }
    add(0, request, assessments_[index], progress_[index]);
    ++index;
  }
  return finishAssessments(genomes.size());
}

CaseErrors* Evaluator::freshErrors(size_t scenario, size_t index) {
  errors_[index].reset(scenarios_[scenario].cases, scenarios_[scenario].world->tissue.actuators);
  return &errors_[index];
}

void Evaluator::startAssessments(size_t count) {
  errors_.resize(std::max(errors_.size(), count));
  assessments_.resize(errors_.size());
  for (Assessment& assessment : std::span(assessments_).first(count)) {
    assessment.errors.cases.clear();
    assessment = {.surplus = std::numeric_limits<float>::max(),
                  .errors = {std::move(assessment.errors.cases)},
                  .squaredErrors = std::move(assessment.squaredErrors)};
    assessment.squaredErrors.assign(actuatorsWithTargets_, 0);
  }
  const bool hasBaseline =
      std::ranges::any_of(scenarios_, [](const Scenario& each) { return each.baseline.has_value(); });
  progress_.assign(count, {!hasBaseline, std::vector<uint8_t>(scenarios_.size())});
}

std::span<const Assessment> Evaluator::finishAssessments(size_t count) {
  for (size_t index = 0; index < count; ++index)
    if (!progress_[index].beatsConstant)
      assessments_[index].surplus = std::min(-1.0, assessments_[index].surplus);
  lives_ += count;
  return std::span(assessments_).first(count);
}

void Evaluator::assessIn(size_t scenario, std::span<const Request> batch, const std::atomic<bool>& stop) {
  const Criteria::Scenario& asked = criteria_.scenarios()[scenario];
  const Scenario& own = scenarios_[scenario];
  const auto isTried = [&](size_t index) {
    return !asked.smaller || progress_[index].goesOnFrom[*asked.smaller] != 0;
  };
  const LifeQuery* query = criteria_.isUsers() ? &asked.query : nullptr;
  if (scenario == 0 && probes_ > 0) query = &probingQuery_;
  requests_.clear();
  for (size_t index = 0; index < batch.size(); ++index) {
    if (!isTried(index)) continue;
    const auto& [genome, seed, neuronCap, isInEarnest] = batch[index];
    requests_.push_back({(*genome)[scenario].get(), seed, neuronCap, freshErrors(scenario, index), query});
    if (own.quickSimulator)
      (isInEarnest ? own.simulator : own.quickSimulator)->live({&requests_.back(), 1}, &stop);
  }
  if (!own.quickSimulator) own.simulator->live(requests_, &stop);

  for (size_t index = 0, lived = 0; index < batch.size(); ++index) {
    if (isTried(index)) {
      add(scenario, requests_[lived++], assessments_[index], progress_[index]);
    } else {
      addUntried(scenario, assessments_[index]);
    }
  }
}

void Evaluator::addUntried(size_t scenario, Assessment& assessment) const {
  Objectives& errors = assessment.errors;
  errors.cases.resize(errors.cases.size() + scenarios_[scenario].cases + scenarios_[scenario].claims, 1);
  errors.overall += static_cast<float>(1 / scoredScenarios_);
  assessment.surplus = std::min(assessment.surplus, -1.0);
}

void Evaluator::add(size_t scenario, const LifeRequest& life, Assessment& assessment,
                    Progress& progress) const {
  const Criteria::Scenario& asked = criteria_.scenarios()[scenario];
  const LatticeWorld& world = *scenarios_[scenario].world;
  const Goal& goal = asked.world->goal;
  const Outcome& outcome = life.outcome.value();
  Objectives& errors = assessment.errors;
  assessment.isAbandoned |= outcome.neurons > life.neuronCap;
  assessment.surplus = std::min(assessment.surplus, criteria_.surplus(scenario, life));
  if (!asked.smaller) assessment.neurons = std::max(assessment.neurons, outcome.neurons);
  assessment.outputVaried |= life.errors->totals.outputVaried;

  if (asked.isScored) {
    const size_t first = errors.cases.size();
    const size_t actuators = goal.tolerances.size();
    appendCaseErrors(goal, *life.errors, errors.cases);
    const auto share = static_cast<float>(1 / scoredScenarios_);
    errors.overall += share * overallError(goal, life, std::span(errors.cases).subspan(first));
    errors.unwired += share * static_cast<float>(life.errors->totals.unwired) /
                      static_cast<float>(std::max(1U, world.tissue.sensors + world.tissue.actuators));
    for (uint32_t actuator = 0; actuator < actuatorsWithTargets_; ++actuator)
      assessment.squaredErrors[actuator] += share * meanSquare(life.errors->cases, actuator, actuators);
    if (scenario < criteria_.measuredScenarios().size())
      assessment.fitness += outcome.fitness / measuredScenarios_;
  }
  for (const auto& failure : life.findings.failures | std::views::take(scenarios_[scenario].claims))
    errors.cases.push_back(failure ? 1 : 0);
  for (const std::optional<double> value : std::span(life.findings.values).last(scenario == 0 ? probes_ : 0))
    assessment.readings.push_back(Measure::readingOf(value));

  const std::optional<ConstantBaseline>& baseline = scenarios_[scenario].baseline;
  const bool beatsConstant = baseline && baseline->isBeatenBy(outcome.fitness, outcome.worstError);
  progress.beatsConstant |= beatsConstant;
  // The smallest size says too little to stop a genome that does better than a constant there.
  progress.goesOnFrom[scenario] = goal.passes(outcome) || (!asked.smaller && beatsConstant) ? 1 : 0;
}

}  // namespace neurula::evolve
