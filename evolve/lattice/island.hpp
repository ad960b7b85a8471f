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
  if (!decoded) throw Error("a stored genome is damaged");
  genome = std::move(*decoded);
}

}  // namespace neurula::ir

namespace neurula::evolve {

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
  bool mayBreed() const { return lives() < job.quota && !stop_; }
  bool mayFinishTrial() const { return lives() < job.limit && !stop_; }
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

  void raise() { streak = std::min<uint32_t>(2 * streak, Search::kLongestTrial); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(streak);
  }
};

EpochResult runLexicaseEpoch(Epoch& epoch);
EpochResult runPaperEpoch(Epoch& epoch);

}  // namespace neurula::evolve
