#include "runtime/world/life.hpp"

namespace neurula {

void Ledger::reset(size_t caseCount, size_t actuators) {
  totals = {};
  cases.assign(caseCount, {});
  firstOutputs.resize(actuators);
}

Life::Life(Organism& organism, const World& world, const Attendance& attendance)
    : Subject(world), organism_(organism), world_(world), attendance_(attendance) {
  if (attendance.bookmark != nullptr) tally_ = attendance.bookmark->tally;
}

Outcome Life::run(uint64_t seed) && {
  if (world_.task) world_.task->conduct(*this, seed);
  outlastTask();
  if (attendance_.ledger != nullptr) attendance_.ledger->totals.unwired = organism_.unwiredPeriphery();
  if (Bookmark* bookmark = attendance_.bookmark) {
    bookmark->steps = failed_ ? kMaxSteps : steps_;
    bookmark->tally = tally_;
  }
  return tally_.outcome(organism_.neurons(), organism_.synapses(), steps_);
}

uint64_t Life::recall(const Stimulus& stimulus, uint64_t steps) {
  const Bookmark& bookmark = *attendance_.bookmark;
  const uint64_t lived = std::min(steps, bookmark.steps - std::min(bookmark.steps, steps_));
  steps_ += lived;
  recalled_ = {};
  if (!stimulus.rewardsSurvival || lived == 0) return lived;
  const size_t actuators = world_.tissue.actuators;
  outputsRecalled_ += lived * actuators;
  if (outputsRecalled_ > bookmark.outputs.size()) throw Error("the saved life lacks some of its outputs");
  if (lived == steps)
    recalled_ = std::span(bookmark.outputs).subspan(outputsRecalled_ - actuators, actuators);
  return lived;
}

void Life::undergo(const Stimulus& stimulus, uint64_t steps) {
  Ledger* ledger = attendance_.ledger;
  Bookmark* bookmark = attendance_.bookmark;
  if (bookmark != nullptr) steps -= recall(stimulus, steps);
  for (; steps > 0; --steps) {
    organism_.step(stimulus.inputs, tally_.lastReward);
    const bool scored = tally_.score(stimulus, organism_.outputs());
    if (stimulus.rewardsSurvival && bookmark != nullptr)
      std::ranges::copy(outputs(), std::back_inserter(bookmark->outputs));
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
  failed_ = true;
  end();
}

void Life::conclude(double fitness, bool passes) {
  tally_ = {.totalReward = fitness, .scoredSteps = 1, .worstError = passes ? 0.0F : 1.0F};
  end();
}

}  // namespace neurula
