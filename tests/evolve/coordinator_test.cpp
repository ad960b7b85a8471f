#include "evolve/coordinator.hpp"

#include <gmock/gmock.h>

#include <deque>

#include "evolve/lattice/lattice_search.hpp"
#include "evolve/serialization.hpp"
#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

using namespace evolve;

const std::atomic<bool> never = false;

/// Gives every result as a remote worker's, and lets `lie` change that of one island in one epoch.
class LyingExecutor final : public Executor {
 public:
  LyingExecutor(const Search& search, std::function<void(EpochResult&)> lie)
      : worker_(search.makeWorker()), lie_(std::move(lie)) {}

  void submit(EpochJob job) override { jobs_.push_back(std::move(job)); }
  void abandon() override { jobs_.clear(); }

  std::optional<FinishedEpoch> collect(const std::atomic<bool>& stop) override {
    FinishedEpoch epoch{jobs_.front(), worker_->runEpoch(jobs_.front(), stop), "remote"};
    jobs_.pop_front();
    if (epoch.job.island == 1 && epoch.job.epoch == 1) lie_(epoch.result);
    return epoch;
  }

  bool corrects(FinishedEpoch& epoch, const std::atomic<bool>& stop) override {
    epoch.author.clear();
    const EpochResult claimed = std::exchange(epoch.result, worker_->runEpoch(epoch.job, stop));
    corrections += pack(claimed) == pack(epoch.result) ? 0 : 1;
    return pack(claimed) != pack(epoch.result);
  }

  int corrections = 0;

 private:
  std::unique_ptr<Worker> worker_;
  std::function<void(EpochResult&)> lie_;
  std::deque<EpochJob> jobs_;
};

TEST(Coordinator, UndoesAFalseRecordOrNominationAsIfItHadNeverCome) {
  const auto engine = makeEngine(EngineKind::Interpreter);
  const auto search = latticeMethods().front().makeSearch(problemOf("task.name = 'parity3'"), *engine);
  const CoordinatorOptions options{.islands = 8, .maxLives = 1500, .stop = never};
  const Ending honest = coordinate(*search, *makeThreadExecutor(*search, 1), {}, options);

  for (const bool nominates : {false, true}) {
    LyingExecutor executor(*search, [&](EpochResult& result) {
      result.best = {.genotype = pack(genomeOf("NOC -> EXT")), .fitness = 1};
      result.nominates = nominates;
    });
    const Ending ending = coordinate(*search, executor, {}, options);
    EXPECT_EQ(executor.corrections, 1) << "nominates: " << nominates;
    EXPECT_EQ(ending.lives, honest.lives);
    EXPECT_EQ(search->print(ending.champion->contender.genotype),
              search->print(honest.champion->contender.genotype));
  }
}

}  // namespace
}  // namespace neurula::testing
