#include "toolchain/evolve.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>

#include "evolve/coordinator.hpp"
#include "evolve/queue/queue_crew.hpp"
#include "toolchain/run_settings.hpp"
#include "toolchain/search_page.hpp"
#include "toolchain/worker.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr auto kBetweenCheckpoints = std::chrono::seconds(1);
constexpr auto kBetweenReports = std::chrono::milliseconds(100);

constexpr const char* kStoreName = "run.sqlite";
constexpr const char* kGenomeName = "best.genome";
constexpr const char* kWorldName = "best.toml";
constexpr const char* kPageName = "report.html";
constexpr const char* kSummaryName = "summary.json";

/// Keeps other runs out of a folder. The system lets go of it however the process ends.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder)
      : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    close(descriptor_);
    throw Error(fmt::format("a search is running in {} now", printable(folder.string())));
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() { close(descriptor_); }

 private:
  int descriptor_;
};

void refuseToOverwrite(const Path& folder) {
  for (const char* name : {kStoreName, kGenomeName, kWorldName, kPageName, kSummaryName}) {
    if (!fs::exists(folder / name)) continue;
    throw Error(
        fmt::format("{} already holds {}", printable(folder.string()), name == kStoreName ? "a run" : name),
        name == kStoreName ? "go on with it by `--resume`, or choose another folder"
                           : "choose another folder");
  }
}

/// A run in its folder, from the store to the files that it leaves.
class Run {
 public:
  Run(const EvolveRequest& request, const RunSettings& settings, const Engine& engine, evolve::Store& store,
      evolve::Store::Progress progress)
      : request_(request),
        settings_(settings),
        engine_(engine),
        search_(settings.makeSearch(engine)),
        store_(store),
        progress_(std::move(progress)),
        secondsBefore_(progress_.seconds),
        livesBefore_(progress_.checkpoint.lives) {}

  EvolveResult perform(const std::atomic<bool>& stop, const EvolveObserver& observer) {
    const uint64_t budget = request_.maxLives.value_or(progress_.maxLives);
    if (!fs::exists(request_.folder / kWorldName))
      writeFile(request_.folder / kWorldName, settings_.worldFile());
    if (const auto& last = progress_.result;
        last && ((last->champion.solved && settings_.stopsWhenSolved()) || budget == progress_.maxLives))
      return recall(*last);
    if (const uint64_t spent = progress_.result ? progress_.maxLives : livesBefore_; budget < spent) {
      throw Error(fmt::format("this run has used a budget of {} already, so it cannot go on with {}",
                              withCommas(spent), withCommas(budget)),
                  "`--max-lives` counts from the start of the run");
    }
    progress_.maxLives = budget;
    progress_.result.reset();

    const evolve::Ending ending = search(stop, observer);
    const evolve::Champion& champion = ending.champion;
    EvolveResult result{search_->print(champion.contender.genotype),
                        champion,
                        ending.lives,
                        secondsBefore_ + secondsSince(start_),
                        stop && !champion.solved,
                        livesBefore_,
                        engine_.acceleratorUse()};
    writeGenome(champion.contender);
    writeSummary(result);
    if (!result.interrupted) progress_.result = {champion, ending.lives};
    save(ending.checkpoint);
    writePage(result);
    return result;
  }

 private:
  static double secondsSince(Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  }

  evolve::Ending search(const std::atomic<bool>& stop, const EvolveObserver& observer) {
    std::unique_ptr<evolve::Crew> threads;
    std::optional<evolve::QueueCrew> queue;
    if (request_.queue) {
      const std::string identity = fmt::format("{}:{}", hostName(), fs::canonical(request_.folder).string());
      queue.emplace(*search_, evolve::QueueCrew::Commission{*request_.queue, identity, settings_.toStore(),
                                                            stop, observer.onNotice});
    } else {
      threads =
          makeThreadCrew(*search_, std::min(settings_.islands(), breedingThreads(request_.threads, engine_)));
    }

    EvolveProgress shown{.maxLives = progress_.maxLives};
    Clock::time_point lastShown;
    const auto note = [&](const evolve::Checkpoint& checkpoint) {
      shown.lives = checkpoint.lives;
      shown.livesAtLastGain = checkpoint.livesAtLastGain;
      shown.livesPerSecond = static_cast<double>(checkpoint.lives - livesBefore_) / secondsSince(start_);
      shown.bestFitness = checkpoint.best ? checkpoint.best->fitness : 0;
    };
    const auto show = [&] {
      if (queue) shown.workers = queue->workers();
      observer.onProgress(shown);
      lastShown = Clock::now();
    };
    const auto onRound = [&](const evolve::Checkpoint& checkpoint, const evolve::RoundStatistics& statistics,
                             bool isCheckpoint) {
      while (!unsaved_.empty() && unsaved_.back().round >= statistics.round) unsaved_.pop_back();
      unsaved_.push_back(statistics);
      const bool isDue = isCheckpoint && Clock::now() >= nextCheckpoint_;
      if (checkpoint.best && (isDue || (isCheckpoint && !genomeWritten_))) writeGenome(*checkpoint.best);
      if (isDue) saveUnlessBusy(checkpoint, observer);
      note(checkpoint);
      show();
    };
    const auto onWait = [&] {
      if (queue && Clock::now() - lastShown > kBetweenReports) show();
    };
    note(progress_.checkpoint);
    return coordinate(*search_, queue ? *queue : *threads, progress_.checkpoint,
                      {settings_.islands(), progress_.maxLives, stop, onRound, onWait});
  }

  /// A run with nothing left to do keeps its files, which the user may have edited since.
  EvolveResult recall(const evolve::RunResult& last) {
    EvolveResult result{search_->print(last.champion.contender.genotype), last.champion, last.lives,
                        progress_.seconds};
    if (!fs::exists(request_.folder / kGenomeName)) writeGenome(last.champion.contender);
    if (!fs::exists(request_.folder / kSummaryName)) writeSummary(result);
    if (!fs::exists(request_.folder / kPageName)) writePage(result);
    return result;
  }

  void writeGenome(const evolve::Contender& best) {
    writeFile(request_.folder / kGenomeName, search_->print(best.genotype));
    genomeWritten_ = true;
  }

  void save(const evolve::Checkpoint& checkpoint) {
    progress_.checkpoint = checkpoint;
    progress_.seconds = secondsBefore_ + secondsSince(start_);
    store_.save(progress_, unsaved_, *search_);
    unsaved_.clear();
  }

  void saveUnlessBusy(const evolve::Checkpoint& checkpoint, const EvolveObserver& observer) {
    constexpr int kWorkForEachSaving = 20;
    const Clock::time_point began = Clock::now();
    try {
      save(checkpoint);
    } catch (const evolve::Store::Busy& busy) {
      observer.onNotice(fmt::format("A checkpoint is put off: {}.", busy.message()));
    }
    const Clock::time_point now = Clock::now();
    nextCheckpoint_ =
        now + std::max<Clock::duration>(kBetweenCheckpoints, kWorkForEachSaving * (now - began));
  }

  void writePage(const EvolveResult& result) const {
    writeSearchPage(request_.folder / kPageName, result, store_, *search_, settings_);
  }

  void writeSummary(const EvolveResult& result) const {
    std::string measures;
    for (const auto& [name, value] : search_->measure(result.champion.contender.genotype))
      measures += fmt::format(R"(, "{}": {})", name, value);
    writeFile(
        request_.folder / kSummaryName,
        fmt::format(R"({{"version": 1, "solved": {}, "lives": {}, "seconds": {:.3f}, "fitness": {}, )"
                    R"("fresh_seeds": {}, "fresh_seeds_passed": {}, "interrupted": {}{}}})"
                    "\n",
                    result.champion.solved, result.lives, result.seconds, result.champion.contender.fitness,
                    result.champion.trials, result.champion.passed, result.interrupted, measures));
  }

  const EvolveRequest& request_;
  const RunSettings& settings_;
  const Engine& engine_;
  std::unique_ptr<evolve::Search> search_;
  evolve::Store& store_;
  evolve::Store::Progress progress_;
  std::vector<evolve::RoundStatistics> unsaved_;

  Clock::time_point start_ = Clock::now();
  Clock::time_point nextCheckpoint_ = start_ + kBetweenCheckpoints;
  double secondsBefore_;
  uint64_t livesBefore_;
  bool genomeWritten_ = false;
};

}  // namespace

EvolveResult runEvolution(const EvolveRequest& request, const std::atomic<bool>& stop,
                          const EvolveObserver& observer) {
  const std::unique_ptr<Engine> engine = makeEngine(request.engine);
  const Path storePath = request.folder / kStoreName;
  if (request.queue && request.world.task && request.world.task->custom)
    throw Error("workers run nothing but genomes, so they cannot take a task that is a program's own");
  std::unique_ptr<RunSettings> settings;
  if (request.resume) {
    if (!fs::exists(storePath))
      throw Error(fmt::format("{} holds no run to resume", printable(request.folder.string())),
                  "start one there with `--out`");
  } else {
    settings = RunSettings::from(request);
  }
  if (request.queue) requireQueue(*request.queue);
  if (std::error_code error; fs::create_directories(request.folder, error), error)
    throw Error(
        fmt::format("cannot make the folder {}: {}", printable(request.folder.string()), error.message()));

  const FolderLock lock(request.folder);
  if (settings) {
    refuseToOverwrite(request.folder);
    evolve::Store::create(storePath, settings->toStore(),
                          request.maxLives.value_or(settings->defaultBudget()));
  }
  evolve::Store store(storePath);
  evolve::Store::Progress progress = store.progress();
  if (!settings) settings = RunSettings::from(store.settings(), request);
  return Run(request, *settings, *engine, store, std::move(progress)).perform(stop, observer);
}

}  // namespace neurula
