#pragma once

#include "evolve/measurement.hpp"
#include "support/random.hpp"

namespace neurula::evolve {

/// A champion's figures come from at least this many lives, where the budget allows.
inline constexpr uint64_t kFewestForFigures = 8;

/// Tries what the islands put forward on fresh seeds, within a budget. It is the only source of champions, of
/// their figures and of the verdict that a task is solved. One seed serves one purpose: those that decide
/// whether a genome becomes champion, or how it is stripped, are not those that give its figures.
class Examination {
 public:
  /// `random` gives the fresh seeds. The references must outlive it.
  Examination(const Criteria& criteria, Worker& worker, Random random, uint64_t budget,
              const std::atomic<bool>& stop)
      : criteria_(criteria), worker_(worker), random_(random), budget_(budget), stop_(stop) {}

  /// The most lives that it can use, whatever its budget.
  static uint64_t mostLives(const Criteria& criteria) { return 3800 + 2 * criteria.seeds(); }
  /// About how many lives `challenge` and `conclude` need at the end of a run with this champion.
  static uint64_t livesToConclude(const Criteria& criteria, const std::optional<Champion>& champion);

  /// The contender as champion, if it proves better than the `holder`, and its figures are no lower.
  std::optional<Champion> challenge(const Contender& contender, const std::optional<Champion>& holder);
  /// The nominee as champion, stripped, if it clearly meets the goal. The longer the run, the more that
  /// takes.
  std::optional<Champion> confirm(const Contender& nominee, uint64_t livesOfRun);
  /// The last champion of a run that no nominee has solved: stripped if that costs nothing, and measured
  /// again.
  Champion conclude(const Champion& champion);

  /// Whether the goal holds on the seeds that `neurula test` takes by default, which no search draws.
  bool meetsGoalOnUsersSeeds(const Bytes& genotype);

  uint64_t livesSpent() const { return spent_; }
  /// Whether a larger budget might have changed what it found.
  bool wasCutShort() const { return wasCutShort_; }

 private:
  /// Adds lives with these seeds. Returns false, with nothing lived, where the budget does not allow them.
  bool live(const Bytes& genotype, std::span<const uint64_t> seeds, Measurement& measurement,
            uint32_t neuronCap = kNoNeuronCap);
  /// Adds lives with fresh seeds until `isEnough()`, or the budget ends.
  void liveUntil(const Bytes& genotype, Measurement& measurement, const std::function<bool()>& isEnough);
  /// Lives enough for figures that can be trusted, and at least `fewest`.
  Measurement measure(const Contender& contender, uint64_t fewest);
  /// Whether a genome is right in so many fresh lives, at each of the first few of the large sizes.
  bool passesLargeSizes(const Bytes& genotype, uint64_t lives, size_t sizes = ~size_t{0});
  /// Lives a genome until it has met the goal or failed it, and returns which.
  bool reachesVerdict(const Bytes& genotype, uint64_t livesOfRun, Measurement& verdict);
  /// `confirm`, where the goal is a mean of open-ended returns.
  std::optional<Champion> confirmReturn(const Contender& nominee, uint64_t livesOfRun, uint64_t forVerdict);
  /// The nominee as a champion that solves the task, with this genotype, which has reached its `verdict`.
  std::optional<Champion> crown(const Contender& nominee, const Bytes& genotype, const Measurement& verdict);
  bool provesBetter(const Contender& contender, const Figures& holder);

  /// The stripped genotype if it is as good on fresh seeds, and otherwise the contender's own. It leaves
  /// `spared` lives of the budget, and takes at most `most`.
  Bytes strip(const Contender& contender, uint64_t livesForItsFigures, uint64_t spared,
              uint64_t most = ~uint64_t{0});
  bool addWitness(const Bytes& genotype, uint64_t seed);
  bool matchesWitnesses(const Bytes& genotype);
  /// Compares the two on at least `fewest` fresh seeds. Where `stripped` is worse, its worst seed joins the
  /// witnesses.
  bool isAsGood(const Contender& original, const Bytes& stripped, uint64_t fewest);

  const Criteria& criteria_;
  Worker& worker_;
  Random random_;
  uint64_t budget_;
  const std::atomic<bool>& stop_;
  uint64_t spent_ = 0;
  bool wasCutShort_ = false;
  /// Lives of the genome that is being stripped, which each simpler one must match. The newest is first.
  std::vector<LifeScore> witnesses_;
};

}  // namespace neurula::evolve
