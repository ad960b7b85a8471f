// What the lattice model's two methods share.
#pragma once

#include "evolve/archive.hpp"
#include "evolve/lattice/assessor.hpp"
#include "evolve/lattice/settings.hpp"

namespace neurula::ir {

template <class Archive>
void save(Archive& archive, const Genome& genome) {
  archive(encode(genome));
}

template <class Archive>
void load(Archive& archive, Genome& genome) {
  std::vector<uint32_t> words;
  archive(words);
  std::optional<Genome> decoded = decode(words);
  evolve::requireSound(decoded.has_value());
  genome = std::move(*decoded);
}

}  // namespace neurula::ir

namespace neurula::evolve {

inline constexpr uint32_t kLongestTrial = 100;

/// Everything that one epoch works with.
class Epoch {
 public:
  Epoch(const EpochJob& itsJob, const LatticeSettings& itsSettings,
        const std::optional<ir::Genome>& itsAncestor, uint64_t seed, Assessor& itsAssessor,
        const std::atomic<bool>& stop)
      : job(itsJob),
        settings(itsSettings),
        ancestor(itsAncestor),
        assessor(itsAssessor),
        random(seed, Random::Purpose::Search, itsJob.island, itsJob.epoch),
        stop_(stop),
        livesBefore_(itsAssessor.lives()) {}

  uint64_t lives() const { return assessor.lives() - livesBefore_; }
  /// How many lives go to the assessor at once. A brood is bred before anything is known of its lives.
  size_t broodSize() const {
    constexpr uint64_t kFewestBroods = 8;
    return std::clamp<uint64_t>(job.quota / kFewestBroods, 1, settings.brood);
  }
  /// Whether another life may join those that are `waiting` for their turn: a new child's, or a later one.
  bool mayBreed(size_t waiting) const {
    return waiting < broodSize() && lives() + waiting < job.quota && !stop_;
  }
  bool mayFinishTrial(size_t waiting) const { return lives() + waiting < job.limit && !stop_; }
  ir::Periphery periphery() const { return assessor.world().tissue.periphery(); }

  Descent descent(double fitness, const ir::Genome& genome, uint32_t changes) const {
    return {job.epoch, job.island, static_cast<float>(fitness), genome.size(), changes};
  }

  const EpochJob& job;
  const LatticeSettings& settings;
  const std::optional<ir::Genome>& ancestor;  ///< What `--from` gave.
  Assessor& assessor;
  Random random;

 private:
  const std::atomic<bool>& stop_;
  uint64_t livesBefore_;
};

/// How many lives in a row a genome must pass before its island nominates it. An island that goes on has been
/// turned down, so each nomination raises the bar.
struct Bar {
  uint32_t streak = 6;

  void raise() { streak = std::min(2 * streak, kLongestTrial); }
  bool isSound() const { return streak > 0 && streak <= kLongestTrial; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(streak);
  }
};

/// Gives each trial one more life, all in one batch, and then calls `goesOn(trial, assessment, waiting)` for
/// each in turn. Those for which it returns true stay in the brood, and `waiting` counts them.
template <class Trial, class Verdict>
void liveBrood(std::vector<Trial>& brood, Epoch& epoch, Verdict goesOn) {
  std::vector<LifeOrder> batch;
  batch.reserve(brood.size());
  for (const Trial& trial : brood)
    batch.push_back({trial.executable.get(), epoch.random.freshSeed(), trial.neuronCap});
  const std::span<Assessment> lives = epoch.assessor.liveAll(batch);
  size_t waiting = 0;
  for (size_t index = 0; index < brood.size(); ++index)
    if (goesOn(brood[index], lives[index], waiting)) std::swap(brood[waiting++], brood[index]);
  brood.resize(waiting);
}

/// Whether a genome that came from elsewhere can live in the world.
inline bool fits(const ir::Genome& genome, const World& world) {
  const ir::Periphery periphery = world.tissue.periphery();
  return genome.model() == ir::Model::Lattice &&
         std::ranges::all_of(genome.items(), [&](ir::Item item) { return periphery.has(item.operand); });
}

/// A method's share of a `Worker`.
struct IslandKind {
  EpochResult (*runEpoch)(Epoch&);
  void (*validate)(const EpochResult&, const LatticeSettings&, const Assessor&);
};

extern const IslandKind kLexicaseIsland;
extern const IslandKind kPaperIsland;

}  // namespace neurula::evolve
