// A search as its coordinator sees it: islands and genotypes are bytes, and the unit of work is an island's
// epoch. Nothing here knows the model or the method.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "evolve/lineage.hpp"

namespace neurula::evolve {

using Bytes = std::string;

/// An individual that may be the best of the run.
struct Contender {
  Bytes genotype;
  double fitness = 0;  ///< As the user knows it.
  double merit = 0;    ///< What the search goes by. Higher is better.
  Lineage lineage;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genotype, fitness, merit, lineage);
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

/// A contender that has been cleaned up and tried on seeds that the search never used.
struct Champion {
  Contender contender;
  bool solved = false;
  uint32_t passed = 0;
  uint32_t trials = 0;
  uint64_t lives = 0;  ///< What all that took.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(contender, solved, passed, trials, lives);
  }
};

/// Does a search's work on one thread. Every result is a pure function of the arguments.
class Worker {
 public:
  enum class Occasion : uint8_t {
    Nomination,  ///< There may be many of these, so it must leave no doubt, and give up early where there is.
    EndOfRun,
  };

  virtual ~Worker() = default;

  /// Once `stop` is set it returns early, with a result that must not be used. Throws `Error` for a state
  /// or a migrant that no epoch could have made.
  virtual EpochResult runEpoch(const EpochJob& job, const std::atomic<bool>& stop) = 0;
  /// Throws `Error` where `runEpoch` would, given this state and this emigrant.
  virtual void validate(const EpochResult& result) = 0;
  /// `number` tells one examination from another, so that each has fresh seeds.
  virtual Champion examine(const Contender& contender, Occasion occasion, uint32_t number, uint64_t mostLives,
                           const std::atomic<bool>& stop) = 0;
};

/// How a search spends its lives.
struct Pace {
  /// Epochs' quotas grow from the one to the other.
  uint64_t shortestEpoch, longestEpoch;
  /// No epoch passes its quota by more than the one, and no examination takes more than the other.
  uint64_t longestTrial, longestExamination;
};

class Search {
 public:
  using Measures = std::vector<std::pair<std::string, double>>;

  virtual ~Search() = default;

  virtual Pace pace() const = 0;
  virtual std::unique_ptr<Worker> makeWorker() const = 0;
  /// A genotype as the text of a genome file.
  virtual std::string print(const Bytes& genotype) const = 0;
  /// What a run's summary says of its champion, besides its fitness.
  virtual Measures measure(const Bytes& /*genotype*/) const { return {}; }
  /// The `changes` of a `Descent`, in words.
  virtual std::string describe(uint32_t changes) const = 0;
};

}  // namespace neurula::evolve
