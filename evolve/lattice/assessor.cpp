#include "evolve/lattice/assessor.hpp"

#include <cmath>

namespace neurula::evolve {

void Assessor::load(const ir::Genome& optimised) { executable_.emplace(optimised, engine_, world(), 1); }

Assessment Assessor::live(uint64_t seed, uint32_t neuronCap) {
  constexpr size_t kMostCases = 256;
  ++lives_;
  ledger_.reset(std::min<size_t>(kMostCases, size_t{world().task->situations()} * world().tissue.actuators));
  const Outcome outcome =
      nursery_.live(executable_.value(), seed, {.ledger = &ledger_, .neuronCap = neuronCap});

  Assessment assessment{.caseErrors = std::vector(ledger_.cases.size(), 1.0F),
                        .neurons = outcome.neurons,
                        .unwired = nursery_.organism().unwiredPeriphery(),
                        .outputVaried = ledger_.outputVaried};
  if (outcome.neurons > neuronCap) return assessment;
  assessment.fitness = outcome.fitness;
  assessment.passes = outcome.scoredSteps > 0 && outcome.worstError < 0.5F;
  std::ranges::transform(ledger_.cases, assessment.caseErrors.begin(), &Ledger::Mean::value);

  const auto& [low, high] = ledger_.byExpectation;
  if (low.count + high.count == 0) {
    // A closed loop's fitness is the share of its time that it lasted, and early gains in that are tiny.
    // Roots stand in for a logarithm, whose bits would depend on the machine.
    assessment.balancedError = static_cast<float>(1 - std::sqrt(std::sqrt(outcome.fitness)));
  } else {
    assessment.balancedError = (low.value() + high.value()) / (low.count > 0 && high.count > 0 ? 2.0F : 1.0F);
  }
  return assessment;
}

}  // namespace neurula::evolve
