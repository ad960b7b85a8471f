#pragma once

#include <limits>
#include <optional>

#include "evolve/lattice/individual.hpp"
#include "evolve/lattice/island.hpp"
#include "evolve/tuning/genome_numbers.hpp"

namespace neurula::evolve {

/// In place of a loss that is not known yet.
inline constexpr double kNoLoss = std::numeric_limits<double>::max();

/// The tuning of one structure, until it makes no more progress.
struct TuningSession {
  Heir start;
  uint32_t changes = 0;  ///< What gave it its structure.
  /// One for each actuator where no number bears on two, so that each is ranked by its own error. Otherwise
  /// one.
  std::vector<NumberBlock> blocks;
  uint32_t generations = 0;
  uint32_t idleWindows = 0;  ///< In a row, without progress.
  uint64_t lives = 0;
  /// Progress is judged over windows of generations, by the mean loss in each.
  double lossInWindow = 0, firstLoss = kNoLoss, leastLoss = kNoLoss;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(start, changes, blocks, generations, idleWindows, lives, lossInWindow, firstLoss, leastLoss);
  }
};

/// What a `Tuner` keeps from one epoch to the next.
struct TunerState {
  std::optional<TuningSession> session;
  /// The best that the sessions since the last fresh start have come to, which the next one adds to.
  std::optional<Heir> base;
  double lossOfBase = kNoLoss;
  uint32_t addition = 0;  ///< Counts through the kinds of addition. It stays with one that succeeds.
  uint32_t failures = 0;  ///< Sessions in a row that did not improve on the base.
  uint32_t freshStarts = 0;

  bool isValid(const Evaluator& evaluator) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(session, base, lossOfBase, addition, failures, freshStarts);
  }
};

/// Tunes the numbers of one genome at a time with an evolution strategy. When that stalls it adds structure
/// which changes no output, and goes on. When several additions have not helped, it starts afresh.
class Tuner {
 public:
  /// What one generation came to. Each individual has had one life, and its lineage lacks its own link.
  struct Generation {
    std::optional<Individual> mean;    ///< The strategy's mean, unless that outgrew the cap on neurons.
    std::optional<Individual> passer;  ///< The best sample, if that met the goal.
    uint32_t changes = 0;
    /// Where the session has ended: how many lives it took, and whether it improved on those before it.
    struct Ending {
      uint64_t lives;
      bool hasImproved;
    };
    std::optional<Ending> ending;
  };

  /// The references must outlive it.
  Tuner(TunerState& state, Epoch& epoch);

  /// Makes this genome the next to be tuned, in place of an addition to the tuner's own best.
  void adopt(Heir genome);
  /// Starts a session unless one is under way, or the epoch is too near its end. Returns how many lives its
  /// next step takes, which is 0 where there is nothing to tune.
  uint32_t prepare();
  /// Lives a generation, where the epoch has room for what `prepare` gave. All its lives have one seed, so
  /// luck ranks none above another. `neuronCap` is for a genome of one cell type.
  Generation liveGeneration(uint32_t neuronCap);

 private:
  void startSession();
  /// The inputs that a genome meets, or that its variants do where it is a founder, which does nothing yet.
  Rows inputsMetBy(const ir::Genome& genome, bool isFounder);
  FirstSteps firstSteps() const;
  std::vector<NumberBlock> blocksOf(const ir::Genome& genome, SignalSamples& samples);
  uint32_t samplesInGeneration() const;
  double lossOfBlock(const Assessment& life, size_t block, std::span<const float> point) const;
  /// Whether the loss has fallen by at least this share of what there was to gain.
  bool hasFallen(double from, double to, double share) const;
  /// Takes a generation's loss, and returns whether the session has stalled.
  bool hasStalled(double loss);
  Generation::Ending endSession(const Individual& mean, uint32_t changes);

  TunerState& state_;
  Epoch& epoch_;
  const Goal& goal_;
  const Rows* rows_;
};

}  // namespace neurula::evolve
