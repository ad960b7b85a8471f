#include "runtime/lattice_life/life.hpp"

namespace neurula {

Life::Life(Organism& organism, const LatticeWorld& world, const LifeOptions& options)
    : Actor(world.task.get(), world.steps, world.tissue.sensors),
      organism_(organism),
      world_(world),
      options_(options) {
  if (options.position != nullptr) tally_ = options.position->tally;
}

Outcome Life::run(uint64_t seed) && {
  if (world_.task) world_.task->run(*this, seed);
  outlastTask();
  if (options_.errors != nullptr) options_.errors->totals.unwired = organism_.unwiredPeriphery();
  if (TaskPosition* position = options_.position) {
    position->steps = failed_ ? kMaxSteps : steps_;
    position->tally = tally_;
  }
  Outcome outcome = tally_.outcome(organism_.neurons(), organism_.synapses(), steps_);
  outcome.fitness = concludedFitness_.value_or(outcome.fitness);
  return outcome;
}

uint64_t Life::recall(const Stimulus& stimulus, uint64_t steps) {
  const TaskPosition& position = *options_.position;
  const uint64_t lived = std::min(steps, position.steps - std::min(position.steps, steps_));
  steps_ += lived;
  recalled_ = {};
  if (!stimulus.rewardsSurvival || lived == 0) return lived;
  const size_t actuators = world_.tissue.actuators;
  outputsRecalled_ += lived * actuators;
  if (outputsRecalled_ > position.outputs.size()) throw Error("the saved life lacks some of its outputs");
  if (lived == steps)
    recalled_ = std::span(position.outputs).subspan(outputsRecalled_ - actuators, actuators);
  return lived;
}

void Life::advance(const Stimulus& stimulus, uint64_t steps) {
  CaseErrors* errors = options_.errors;
  TaskPosition* position = options_.position;
  if (position != nullptr) steps -= recall(stimulus, steps);
  for (; steps > 0; --steps) {
    organism_.step(stimulus.inputs, tally_.lastReward);
    const bool scored = tally_.score(stimulus, organism_.outputs(), world_.goal.tolerances.data());
    if (stimulus.rewardsSurvival && position != nullptr)
      std::ranges::copy(outputs(), std::back_inserter(position->outputs));
    if (scored && errors != nullptr)
      errors->totals.record(stimulus, outputs(), errors->cases, errors->firstOutputs.data());
    bool isOver = organism_.neurons() > options_.neuronCap ||
                  (options_.stop != nullptr && options_.stop->load(std::memory_order_relaxed));
    for (Observer* observer : options_.observers) {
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
  tally_.misses = 1;
  failed_ = true;
  end();
}

void Life::conclude(double fitness, double totalReward) {
  const bool fallsShort = totalReward < world_.goal.meanReturn.value_or(totalReward);
  tally_ = {.totalReward = totalReward,
            .scoredSteps = 1,
            .worstError = fallsShort ? 1.0F : 0.0F,
            .misses = fallsShort ? 1U : 0U};
  concludedFitness_ = fitness;
  end();
}

}  // namespace neurula
