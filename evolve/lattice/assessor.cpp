#include "evolve/lattice/assessor.hpp"

#include <cmath>

namespace neurula::evolve {
namespace {

void assess(const LifeOrder& life, Assessment& assessment) {
  const Outcome& outcome = life.outcome.value();
  const Ledger& ledger = *life.ledger;
  assessment = {.caseErrors = std::move(assessment.caseErrors),
                .neurons = outcome.neurons,
                .unwired = ledger.totals.unwired,
                .outputVaried = ledger.totals.outputVaried};
  assessment.caseErrors.assign(ledger.cases.size(), 1);
  if (outcome.neurons > life.neuronCap) return;
  assessment.fitness = outcome.fitness;
  assessment.passes = outcome.scoredSteps > 0 && outcome.worstError < 0.5F;
  std::ranges::transform(ledger.cases, assessment.caseErrors.begin(), &MeanError::value);

  const auto& [low, high] = ledger.totals.byExpectation;
  if (low.count + high.count == 0) {
    // A closed loop's fitness is the share of its time that it lasted, and early gains in that are tiny.
    // Roots stand in for a logarithm, whose bits would depend on the machine.
    assessment.balancedError = static_cast<float>(1 - std::sqrt(std::sqrt(outcome.fitness)));
  } else {
    assessment.balancedError = (low.value() + high.value()) / (low.count > 0 && high.count > 0 ? 2.0F : 1.0F);
  }
}

}  // namespace

std::unique_ptr<const Executable> Assessor::compile(const ir::Genome& optimised) const {
  return std::make_unique<Executable>(optimised, engine_, world(), 1);
}

size_t Assessor::cases() const {
  constexpr size_t kMostCases = 256;
  return std::min(kMostCases, size_t{world().task->situations()} * world().tissue.actuators);
}

std::span<Assessment> Assessor::liveAll(std::span<LifeOrder> batch) {
  // A core lives fewer than these in the time that an accelerator takes over one.
  constexpr size_t kFewestToAccelerate = 4;
  const size_t caseCount = cases();
  ledgers_.resize(std::max(ledgers_.size(), batch.size()));
  assessments_.resize(ledgers_.size());
  for (size_t index = 0; index < batch.size(); ++index) {
    batch[index].ledger = &ledgers_[index];
    ledgers_[index].reset(caseCount, world().tissue.actuators);
  }
  batch.size() < kFewestToAccelerate ? nursery_.liveHere(batch) : nursery_.liveAll(batch);
  lives_ += batch.size();
  for (size_t index = 0; index < batch.size(); ++index) assess(batch[index], assessments_[index]);
  return std::span(assessments_).first(batch.size());
}

Assessment Assessor::live(const Executable& executable, uint64_t seed, uint32_t neuronCap) {
  std::array batch{LifeOrder{&executable, seed, neuronCap}};
  return liveAll(batch).front();
}

}  // namespace neurula::evolve
