#include "runtime/world/life.hpp"

namespace neurula {

void Ledger::reset(size_t caseCount, size_t actuators) {
  totals = {};
  cases.assign(caseCount, {});
  firstOutputs.resize(actuators);
}

Life::Life(Organism& organism, const World& world, const Attendance& attendance)
    : Subject(world), organism_(organism), world_(world), attendance_(attendance) {}

Outcome Life::run(uint64_t seed) && {
  if (world_.task) world_.task->conduct(*this, seed);
  outlastTask();
  if (attendance_.ledger != nullptr) attendance_.ledger->totals.unwired = organism_.unwiredPeriphery();
  return tally_.outcome(organism_.neurons(), organism_.synapses(), steps_);
}

void Life::undergo(const Stimulus& stimulus, uint64_t steps) {
  Ledger* ledger = attendance_.ledger;
  for (; steps > 0; --steps) {
    organism_.step(stimulus.inputs, tally_.lastReward);
    const bool scored = tally_.score(stimulus, outputs());
    if (scored && ledger != nullptr)
      ledger->totals.record(stimulus, outputs(), ledger->cases, ledger->firstOutputs.data());
    bool isOver = organism_.neurons() > attendance_.neuronCap;
    for (Observer* observer : attendance_.observers) {
      observer->observe(
          {steps_, stimulus, scored ? std::optional(tally_.lastReward) : std::nullopt, organism_});
      isOver |= observer->hasSeenEnough();
    }
    ++steps_;
    if (isOver) return end();
  }
}

void Life::fail(uint64_t scoredStepsLeft) {
  tally_.scoredSteps += scoredStepsLeft;
  tally_.worstError = 1;
  end();
}

}  // namespace neurula
