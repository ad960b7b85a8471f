#include "runtime/lattice_life/life.hpp"

#include "runtime/data/data_task.hpp"
#include "runtime/tasks/lane_trials.hpp"

namespace neurula {

Life::Life(Organism& organism, const LatticeWorld& world, const LifeOptions& options,
           const adult::KernelCache* circuits)
    : Actor(world.task.get(), world.steps, world.tissue.sensors),
      organism_(organism),
      world_(world),
      options_(options),
      showsEveryStep_(std::ranges::any_of(options.observers, &Observer::needsEveryStep)),
      scorer_{options.position == nullptr ? Tally() : options.position->tally, world.goal.tolerances.data(),
              options.errors, options.record} {
  if (world.data && options.record == nullptr)
    scorer_.record = &ownRecord_.emplace(world.tissue.actuators, world.data->situations());
  const bool isOpenLoop = !world.task || dynamic_cast<const OpenLoopTask*>(world.task.get()) != nullptr;
  if (isOpenLoop && world.trials() == 0 && !showsEveryStep_) deferred_.emplace(world.tissue);
  organism.setCompilation({circuits, options.observed, deferred_.has_value()});
  if (options.errors != nullptr) options.errors->firstOutputs.resize(world.tissue.actuators);
  if (options.blocksRegrowth) organism.stopGrowingAtInjury();
}

Outcome Life::run(uint64_t seed) && {
  seed_ = seed;
  stimuli_ = NoisyStimuli({world_.noise, seed});
  if (world_.task) world_.task->run(*this, seed);
  outlastTask();
  if (deferred_) deferred_->live(organism_, scorer_);
  if (newAdult_) organism_.rewind(*newAdult_);
  if (options_.errors != nullptr) options_.errors->totals.unwired = organism_.unwiredPeriphery();
  if (TaskPosition* position = options_.position) {
    position->steps = failed_ ? kMaxSteps : steps_;
    position->tally = scorer_.tally;
    // Trials leave no trace in the organism, so a life that goes on from here has them all again.
    if (world_.trials() > 0) *position = {.steps = std::min<uint64_t>(steps_, *world_.tissue.adultAt)};
  }
  if (const PatternTask* pattern = world_.pattern()) scorePattern(*pattern);
  Outcome outcome = scorer_.tally.outcome(organism_.neurons(), organism_.synapses(), steps_);
  if (world_.goal.isEpisodic && world_.trials() > 0 && !concludedFitness_)
    outcome.totalReward /= static_cast<double>(world_.trials());
  outcome.fitness = concludedFitness_.value_or(outcome.fitness);
  if (world_.data) world_.data->measure(scorer_.record->all(), outcome);
  return outcome;
}

void Life::scorePattern(const PatternTask& pattern) {
  const Size size = pattern.size();
  std::vector<ir::Operand> found(size.sites());
  for (const Snapshot::Cell& cell : organism_.snapshot().cells)
    if (cell.type.is(ir::kNeuronTypes)) found[cell.position.y * size.width + cell.position.x] = cell.type;
  scorer_.tally = pattern.score(found, world_.goal.tolerances.front(), options_.errors);
}

uint64_t Life::recall(const Stimulus& stimulus, uint64_t steps) {
  const TaskPosition& position = *options_.position;
  const uint64_t lived = std::min(steps, position.steps - std::min(position.steps, steps_));
  steps_ += lived;
  recalled_ = {};
  // A reward that the task has just given again was felt in the first of these steps.
  if (lived > 0) scorer_.tally.lastReward = position.tally.lastReward;
  if (!stimulus.rewardsSurvival || lived == 0) return lived;
  const size_t actuators = world_.tissue.actuators;
  outputsRecalled_ += lived * actuators;
  if (outputsRecalled_ > position.outputs.size()) throw Error("the saved life lacks some of its outputs");
  if (lived == steps)
    recalled_ = std::span(position.outputs).subspan(outputsRecalled_ - actuators, actuators);
  return lived;
}

void Life::advance(const Stimulus& clean, uint64_t steps) {
  const Stimulus& stimulus = stimuli_.apply(clean);
  if (options_.position != nullptr) steps -= recall(stimulus, steps);
  for (; steps > 0; --steps) {
    if (deferred_ && organism_.canFollowScript()) return defer(stimulus, steps);
    if (!step(stimulus)) return end();
  }
}

inline bool Life::step(const Stimulus& stimulus) {
  organism_.step(stimulus.inputs, scorer_.tally.lastReward);
  const bool isScored = scorer_.score(stimulus, organism_.outputs());
  if (stimulus.rewardsSurvival && options_.position != nullptr && !newAdult_)
    std::ranges::copy(outputs(), std::back_inserter(options_.position->outputs));
  bool isOver = organism_.neurons() > options_.neuronCap || mustStop();
  for (Observer* observer : options_.observers) {
    observer->observe(
        {steps_, stimulus, isScored ? std::optional(scorer_.tally.lastReward) : std::nullopt, organism_});
    isOver |= observer->hasSeenEnough();
  }
  ++steps_;
  return !isOver;
}

void Life::defer(const Stimulus& stimulus, uint64_t steps) {
  while (steps > 0) {
    const uint64_t taken = deferred_->add(stimulus, steps);
    steps_ += taken;
    steps -= taken;
    if (!deferred_->isFull()) continue;
    deferred_->live(organism_, scorer_);
    if (mustStop()) return end();
  }
}

bool Life::startTrial() {
  if (!goesOn()) return false;
  scorer_.tally.lastReward = 0;
  stimuli_.startTrial();
  if (newAdult_) {
    organism_.rewind(*newAdult_);
  } else if (!showsEveryStep_ && runTrialsInLanes()) {
    end();
  } else {
    newAdult_ = organism_.state();
  }
  return goesOn();
}

template <class Function>
bool Life::runOnCircuit(Function run) {
  std::optional<adult::Circuit> own;
  std::optional<adult::Circuit>& circuit = options_.circuit == nullptr ? own : *options_.circuit;
  if (!circuit) circuit = organism_.circuit(ir::Observed::Behaviour);
  if (!circuit || !adult::AdultLanes::fits(*circuit)) return false;
  const uint64_t steps =
      run(LaneTrials{*circuit, organism_.backend(), scorer_, seed_, options_.stop, stimuli_.noise(), this});
  steps_ += steps;
  return steps > 0;
}

bool Life::runTrialsInLanes() {
  return runOnCircuit([&](const LaneTrials& trials) { return world_.task->runInLanes(trials); });
}

bool Life::finishOnCircuit(const Finisher& finish) {
  // Beyond this many neurons, the tissue's vectors can be faster than one copy of a circuit.
  constexpr uint32_t kMostNeurons = 16;
  const bool isAllowed = options_.episodes != nullptr && !showsEveryStep_ && options_.position == nullptr &&
                         !stimuli_.noise().isOn() && world_.hasOwnLength();
  if (!isAllowed || organism_.neurons() > kMostNeurons) return false;
  // A short episode would not repay the making of a circuit. The first attempt comes just before the organism
  // would compile itself, so that the work is done once, and later ones are ever rarer.
  constexpr uint64_t kMargin = 4;
  if (steps_ + kMargin < std::max(nextFinish_, Organism::compilingCostInSteps(organism_.neurons())))
    return false;
  nextFinish_ = 4 * steps_;
  if (!runOnCircuit([&](const LaneTrials& circuit) { return finish(circuit, *options_.episodes); }))
    return false;
  end();
  return true;
}

void Life::fail(uint64_t scoredStepsLeft) {
  scorer_.fail(scoredStepsLeft);
  if (newAdult_) return;
  failed_ = true;
  end();
}

void Life::conclude(double fitness, double totalReward) {
  const bool fallsShort = totalReward < world_.goal.meanReturn.value_or(totalReward);
  scorer_.tally = {.totalReward = totalReward,
                   .scoredSteps = 1,
                   .worstError = fallsShort ? 1.0F : 0.0F,
                   .misses = fallsShort ? 1U : 0U};
  concludedFitness_ = fitness;
  end();
}

}  // namespace neurula
