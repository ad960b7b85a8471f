#include "toolchain/experiment/replicates.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "evolve/queue/queue_executor.hpp"
#include "runtime/data/data_set.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/search/plan.hpp"
#include "toolchain/search/run_folder.hpp"

namespace neurula {
namespace {

/// How the runs share the machine.
struct Sharing {
  uint32_t runsAtOnce;
  uint32_t threadsForEach;
};

Sharing sharingFor(const EvolveRequest& request, uint32_t unfinished) {
  constexpr uint32_t kMostAtOnce = 128;  // Each has a few open files.
  constexpr uint32_t kLeastForWorkers = 16;
  constexpr uint32_t kThreadsForLastRuns = 4;
  if (request.engine == EngineKind::Gpu && !request.queue) return {1, request.threads};

  const uint32_t threads = request.threads != 0
                               ? request.threads
                               : std::max(Threads::cores(), request.queue ? kLeastForWorkers : 1);
  const uint32_t atOnce = std::clamp(unfinished, 1U, std::min(threads, kMostAtOnce));
  if (request.threads != 0) return {atOnce, threads / atOnce};
  // With the whole machine to use, spare threads let the slowest runs take the cores that the others leave.
  return {atOnce, std::max((threads + atOnce - 1) / atOnce, std::min(threads, kThreadsForLastRuns))};
}

void createRun(const Path& path, const evolve::StoredSettings& settings, uint64_t maxLives) {
  const RunFolder folder(path);
  folder.requireUnused();
  evolve::Store::create(folder.store(), settings, maxLives);
}

/// Brings each run of an experiment to its end, several at a time.
class ReplicatePool {
 public:
  ReplicatePool(const EvolveRequest& request, const ExperimentManifest& manifest, const Experiment& before)
      : request_(request),
        manifest_(manifest),
        before_(before),
        sharing_(sharingFor(request, before.count(RunRecord::Ending::Unfinished))) {
    for (const RunRecord& run : before.runs) states_.push_back({run.lives});
  }

  /// The first failure stops the other runs as `stop` would, and is then thrown.
  void perform(const std::atomic<bool>& stop, const ReplicatesObserver& observer) {
    constexpr auto kBetweenLooks = std::chrono::milliseconds(100);
    std::vector<std::future<void>> threads;
    try {
      while (threads.size() < sharing_.runsAtOnce)
        threads.push_back(std::async(std::launch::async, &ReplicatePool::takeRuns, this));
      for (std::future<void>& thread : threads) {
        for (bool isDone = false; !isDone; report(observer)) {
          if (stop) halt_ = true;
          isDone = thread.wait_for(kBetweenLooks) == std::future_status::ready;
        }
        thread.get();
      }
    } catch (...) {
      halt_ = true;
      throw;
    }
  }

 private:
  struct RunState {
    uint64_t lives = 0;
    bool hasEnded = false;
    bool isSolved = false;
  };

  void takeRuns() {
    try {
      for (size_t index = next_++; index < states_.size() && !halt_; index = next_++) finishRun(index);
    } catch (...) {
      halt_ = true;
      throw;
    }
  }

  void finishRun(size_t index) {
    const RunRecord& run = before_.runs[index];
    const Path folder = manifest_.folderOf(run.seed);
    if (!std::filesystem::exists(RunFolder::storeIn(folder))) {
      evolve::StoredSettings settings = before_.settings;
      settings["seed"] = fmt::to_string(run.seed);
      createRun(folder, settings, run.maxLives);
    }

    const auto setState = [&](const RunState& state) {
      const std::scoped_lock lock(mutex_);
      states_[index] = state;
    };
    const auto addNotice = [&](const std::string& sentence) {
      const std::scoped_lock lock(mutex_);
      if (said_.insert(sentence).second) notices_.push_back(sentence);
    };
    const EvolveResult result =
        runEvolution({.folder = folder,
                      .resume = true,
                      .maxLives = run.maxLives,
                      .threads = sharing_.threadsForEach,
                      .engine = request_.engine,
                      .queue = request_.queue},
                     halt_, {[&](const EvolveProgress& progress) { setState({progress.lives}); }, addNotice});
    setState({result.lives, result.ending != EvolveResult::Ending::Interrupted,
              result.ending == EvolveResult::Ending::Solved});
  }

  void report(const ReplicatesObserver& observer) {
    ReplicatesProgress progress{manifest_.runs};
    std::unique_lock lock(mutex_);
    for (const RunState& state : states_) {
      progress.ended += state.hasEnded ? 1 : 0;
      progress.solved += state.isSolved ? 1 : 0;
      progress.lives += state.lives;
    }
    const std::vector<std::string> notices = std::exchange(notices_, {});
    lock.unlock();
    std::ranges::for_each(notices, observer.onNotice);
    observer.onProgress(progress);
  }

  const EvolveRequest& request_;
  const ExperimentManifest& manifest_;
  const Experiment& before_;
  const Sharing sharing_;
  std::atomic<size_t> next_ = 0;
  std::atomic<bool> halt_ = false;

  std::mutex mutex_;
  std::vector<RunState> states_;
  std::set<std::string> said_;
  std::vector<std::string> notices_;  ///< Those that the observer has yet to hear.
};

void requireValidRuns(uint64_t firstSeed, uint32_t runs) {
  if (runs < 1 || runs > ExperimentManifest::kMostRuns)
    throw Error(fmt::format("an experiment has from 1 to {}", counted(ExperimentManifest::kMostRuns, "run")));
  if (firstSeed > ~uint64_t{runs})
    throw Error(
        fmt::format("{} from the seed {} would pass the largest seed", counted(runs, "run"), firstSeed),
        "give a smaller `--seed`");
}

void requireVacant(const Path& path) {
  if (std::filesystem::exists(path))
    throw Error(fmt::format("{} is there already", printable(path.string())),
                "move it away, or choose another folder");
}

/// A new experiment. It is checked on construction, so that wrong usage shows before anything is made.
class NewExperiment {
 public:
  NewExperiment(const EvolveRequest& request, uint32_t runs)
      : plan_(SearchPlan::forNewRun(request)),
        settings_(plan_.toStore()),
        manifest_{request.folder, request.seed.value_or(0), runs,
                  request.maxLives.value_or(plan_.defaultBudget())} {
    requireValidRuns(manifest_.firstSeed, runs);
    requireReadable(settings_.at("world"));
    plan_.makeSearch(*makeEngine(request.engine));
  }

  /// Writes the manifest and the first run's store, from which the experiment can be resumed.
  ExperimentManifest begin(const RunFolder& folder, const evolve::Notifier& notify) const {
    folder.requireUnused();
    if (!ExperimentManifest::isIn(folder.path())) {
      for (const char* table : {"runs.csv", "curves.csv"}) requireVacant(folder.path() / table);
      for (const uint64_t seed : manifest_.seeds()) requireVacant(manifest_.folderOf(seed));
    } else if (ExperimentManifest::read(folder.path()).firstStore()) {
      throw Error(fmt::format("{} already holds an experiment", printable(folder.path().string())),
                  "go on with it by `--resume`, or choose another folder");
    }
    if (const std::shared_ptr<const DataSet> data = dataSetOf(plan_.criteria().firstWorld()))
      std::ranges::for_each(data->notes(), notify);
    manifest_.write();
    createRun(manifest_.folderOf(manifest_.firstSeed), settings_, manifest_.maxLives);
    return manifest_;
  }

 private:
  const SearchPlan plan_;
  const evolve::StoredSettings settings_;
  ExperimentManifest manifest_;
};

/// The stored manifest, with the runs and the budget that are now asked for. Refuses any other change.
ExperimentManifest extendedManifest(const EvolveRequest& request, std::optional<uint32_t> runs) {
  const ExperimentManifest stored = ExperimentManifest::read(request.folder);
  ExperimentManifest wanted = stored;
  wanted.runs = runs.value_or(stored.runs);
  wanted.maxLives = request.maxLives.value_or(stored.maxLives);
  if (request.seed && *request.seed != stored.firstSeed)
    throw Error(fmt::format("this experiment's seeds count from {}, so it cannot go on with {}",
                            stored.firstSeed, *request.seed),
                "leave `--seed` out, or start a new experiment");
  if (wanted.runs < stored.runs)
    throw Error(fmt::format("this experiment has {}, so it cannot go on with {}", counted(stored.runs, "run"),
                            wanted.runs),
                "`--runs` counts all of them");
  if (wanted.maxLives < stored.maxLives)
    throw Error(fmt::format("this experiment has a budget of {}, so it cannot go on with {}",
                            withCommas(stored.maxLives), withCommas(wanted.maxLives)),
                "`--max-lives` counts from the start of each run");
  requireValidRuns(wanted.firstSeed, wanted.runs);
  for (const uint64_t seed : wanted.seeds() | std::views::drop(stored.runs))
    requireVacant(wanted.folderOf(seed));
  if (const std::optional<Path> store = stored.firstStore()) {
    EvolveRequest ofAnySeed = request;
    ofAnySeed.seed.reset();
    SearchPlan::forStoredRun(evolve::Store(*store).settings(), ofAnySeed);
  }
  return wanted;
}

}  // namespace

ReplicatesResult runReplicates(const EvolveRequest& request, std::optional<uint32_t> runs,
                               const std::atomic<bool>& stop, const ReplicatesObserver& observer) {
  if (request.fitness || (request.world.task && request.world.task->custom))
    throw Error("an experiment cannot take a task or a fitness that is a program's own",
                "call `evolve` once for each seed");
  std::optional<NewExperiment> fresh;
  if (!request.resume) {
    fresh.emplace(request, runs.value_or(1));
  } else if (!ExperimentManifest::isIn(request.folder)) {
    throw Error(fmt::format("{} holds no experiment to resume", printable(request.folder.string())),
                "start one with `--runs` and `--out`; a single run cannot become one");
  }
  if (request.queue) evolve::requireQueue(*request.queue);

  const RunFolder folder(request.folder);
  ExperimentManifest manifest =
      fresh ? fresh->begin(folder, observer.onNotice) : extendedManifest(request, runs);
  const Experiment before = Experiment::read(manifest);
  manifest.write();
  ReplicatePool(request, manifest, before).perform(stop, observer);

  ReplicatesResult result{Experiment::read(manifest)};
  result.runsTable = manifest.writeTable("runs", result.experiment.runsTable());
  result.curvesTable = manifest.writeTable("curves", result.experiment.curvesTable());
  return result;
}

}  // namespace neurula
