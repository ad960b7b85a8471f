// A search as its coordinator sees it: islands and genotypes are bytes, and the unit of work is an island's
// epoch. Nothing here knows the model or the method.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "evolve/criteria.hpp"
#include "evolve/elite_table.hpp"
#include "evolve/lineage.hpp"

namespace neurula::evolve {

using Bytes = std::string;

/// An island's best individual. Its figures come from the lives that selected it, so they are too high
/// wherever luck plays a part, and are never shown.
struct Contender {
  Bytes genotype;  ///< Empty where the island has nobody.
  double fitness = 0;
  double merit = 0;  ///< By the method's own measure, which decides between those of equal fitness.
  /// The standard deviation of fitness between lives of one genome, as the island has seen it.
  double noise = 0;
  Lineage lineage;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genotype, fitness, merit, noise, lineage);
  }
};

/// With the search's settings, this is all that an epoch depends on.
struct EpochJob {
  uint32_t island = 0;
  uint32_t epoch = 0;
  uint64_t quota = 0;  ///< It breeds until it has spent this many lives,
  uint64_t limit = 0;  ///< and may go up to this many to finish a trial.
  Bytes state;         ///< Empty for an island that is yet to be founded.
  std::vector<Bytes> migrants;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(island, epoch, quota, limit, state, migrants);
  }
};

struct EpochResult {
  Bytes state;
  Bytes emigrant;  ///< Empty where it has none to send.
  uint64_t lives = 0;
  Contender best;
  bool nominates = false;  ///< Whether `best` seems to solve the task.
  double meanFitness = 0;
  double diversity = 0;  ///< The share of the population whose behaviours differ.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(state, emigrant, lives, best, nominates, meanFitness, diversity);
  }
};

/// Does a search's work on one thread. Every result is a pure function of the arguments.
class Worker {
 public:
  /// Says whether a simpler genotype does as well.
  using Acceptance = std::function<bool(const Bytes& genotype)>;

  virtual ~Worker() = default;

  /// Once `stop` is set it returns early, with a result that must not be used. Throws `Error` for a state
  /// or a migrant that no epoch could have made.
  virtual EpochResult runEpoch(const EpochJob& job, const std::atomic<bool>& stop) = 0;
  /// Throws `Error` where `runEpoch` would, given this state and this emigrant, or `live` given this best.
  virtual void validate(const EpochResult& result) = 0;

  /// Lives a genotype in one of the problem's scenarios, as `Simulator::live` does. The requests need no
  /// executable.
  virtual void live(const Bytes& genotype, size_t scenario, std::span<LifeRequest> batch,
                    const std::atomic<bool>& stop) = 0;
  /// The genotype without the parts that make no difference, as far as `accepts` can tell.
  virtual Bytes strip(const Bytes& genotype, const Acceptance& /*accepts*/) { return genotype; }
};

/// How a search spends its lives.
struct Pace {
  /// Epochs' quotas grow from the one to the other.
  uint64_t shortestEpoch, longestEpoch;
  /// No epoch passes its quota by more than this.
  uint64_t longestTrial;
};

struct EliteRequest {
  std::span<const Bytes> islands;  ///< Their states.
  /// Whether each elite is to live on fresh seeds for its figures. Setting `stop` gives that up.
  bool measuresAfresh;
  const std::atomic<bool>& stop;
};

/// One method at work on one problem. Any number of threads may share it.
class Search {
 public:
  explicit Search(std::shared_ptr<const Problem> problem) : problem_(std::move(problem)) {}
  virtual ~Search() = default;

  const Problem& problem() const { return *problem_; }
  virtual Pace pace() const = 0;
  /// False for a search that has more to find once it has solved its task.
  virtual bool stopsWhenSolved() const { return true; }
  virtual std::unique_ptr<Worker> makeWorker() const = 0;

  /// A genotype as the text of a genome file.
  virtual std::string print(const Bytes& genotype) const = 0;
  /// The `changes` of a `Descent`, in words.
  virtual std::string describe(uint32_t changes) const = 0;
  /// An island's state from a run store of version 1, as `EpochJob` takes it.
  virtual Bytes upgradeIsland(const Bytes& state) const { return state; }
  /// The elites of all islands together. Nothing for a method that keeps none.
  virtual std::optional<EliteTable> elites(const EliteRequest& /*request*/) const { return std::nullopt; }

 private:
  std::shared_ptr<const Problem> problem_;
};

}  // namespace neurula::evolve
