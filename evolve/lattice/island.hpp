// What the lattice model's two methods share.
#pragma once

#include "evolve/lattice/evaluator.hpp"
#include "evolve/lattice/settings.hpp"
#include "evolve/serialization.hpp"
#include "support/random.hpp"

namespace neurula::evolve {

inline constexpr uint32_t kLongestTrial = 100;

/// Everything that one epoch works with.
class Epoch {
 public:
  Epoch(const EpochJob& itsJob, const Problem& itsProblem, const LatticeSettings& itsSettings,
        Evaluator& itsEvaluator, const std::atomic<bool>& itsStop)
      : job(itsJob),
        problem(itsProblem),
        settings(itsSettings),
        evaluator(itsEvaluator),
        random(itsProblem.seed, Random::Purpose::Search, itsJob.island, itsJob.epoch),
        stop(itsStop),
        livesBefore_(itsEvaluator.lives()) {}

  uint64_t lives() const { return evaluator.lives() - livesBefore_ + otherLives_; }
  /// Counts a life that the evaluator has not had.
  void countOtherLife() { ++otherLives_; }
  /// How many lives go to the evaluator at once. A brood is bred before anything is known of its lives.
  size_t broodSize() const {
    constexpr uint64_t kFewestBroods = 8;
    return std::clamp<uint64_t>(job.quota / kFewestBroods, 1, settings.brood);
  }
  /// Whether another life may join those that are `waiting` for their turn: a new child's, or a later one.
  bool mayBreed(size_t waiting) const {
    return waiting < broodSize() && lives() + waiting < job.quota && !stop;
  }
  bool mayFinishTrial(size_t waiting) const { return lives() + waiting < job.limit && !stop; }

  Descent descent(double fitness, const ir::Genome& genome, uint32_t changes) const {
    return {job.epoch, job.island, static_cast<float>(fitness), genome.size(), changes};
  }

  const EpochJob& job;
  const Problem& problem;
  const LatticeSettings& settings;
  Evaluator& evaluator;
  Random random;
  const std::atomic<bool>& stop;

 private:
  uint64_t livesBefore_;
  uint64_t otherLives_ = 0;
};

/// How many lives in a row a genome must pass before its island nominates it. An island that goes on has been
/// turned down, so each nomination raises the bar.
struct NominationBar {
  uint32_t streak = 6;

  void raise() { streak = std::min(2 * streak, kLongestTrial); }
  bool isValid() const { return streak > 0 && streak <= kLongestTrial; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(streak);
  }
};

/// Gives each trial one more life, all in one batch, and then calls `goesOn(trial, assessment, waiting)` for
/// each in turn. Those for which it returns true stay in the brood, and `waiting` counts them.
template <class Trial, class Verdict>
void liveBrood(std::vector<Trial>& brood, Epoch& epoch, Verdict goesOn) {
  std::vector<Evaluator::Request> batch;
  batch.reserve(brood.size());
  for (const Trial& trial : brood)
    batch.push_back({&trial.compiled, epoch.random.freshSeed(), trial.neuronCap, trial.isInEarnest()});
  const std::span<const Assessment> lives = epoch.evaluator.assess(batch, epoch.stop);
  size_t waiting = 0;
  for (size_t index = 0; index < brood.size(); ++index)
    if (goesOn(brood[index], lives[index], waiting)) std::swap(brood[waiting++], brood[index]);
  brood.resize(waiting);
}

/// What tells one method from the other in a `Search` and its `Worker`s.
struct IslandMethod {
  LatticeSettings::Table (*settings)();
  EpochResult (*runEpoch)(Epoch&);
  /// Throws `Error` for a state or an emigrant that `runEpoch` would refuse.
  void (*validate)(const EpochResult&, const LatticeSettings&, const Evaluator&);
  Bytes (*upgradeIsland)(const Bytes&);
};

extern const IslandMethod kLexicaseIsland;
extern const IslandMethod kPaperIsland;

/// `Method::genotypesOf` for the paper's method.
std::vector<Bytes> paperGenotypes(const Bytes& state, bool isOfVersion1);

}  // namespace neurula::evolve
