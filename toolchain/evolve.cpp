#include "toolchain/evolve.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>

#include "evolve/coordinator.hpp"
#include "support/parallel.hpp"
#include "toolchain/run_settings.hpp"
#include "toolchain/search_page.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr auto kBetweenCheckpoints = std::chrono::seconds(1);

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

  EvolveResult perform(const std::atomic<bool>& stop,
                       const std::function<void(const EvolveProgress&)>& onProgress) {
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

    const auto onRound = [&](const evolve::Checkpoint& checkpoint,
                             const evolve::RoundStatistics& statistics) {
      unsaved_.push_back(statistics);
      onProgress({checkpoint.lives, budget, checkpoint.livesAtLastGain,
                  static_cast<double>(checkpoint.lives - livesBefore_) / secondsSince(start_),
                  statistics.bestFitness});
      if (checkpoint.best && (!genomeWritten_ || Clock::now() >= nextCheckpoint_))
        writeGenome(*checkpoint.best);
      if (Clock::now() >= nextCheckpoint_) save(checkpoint);
    };
    const evolve::Ending ending =
        coordinate(*search_, progress_.checkpoint, {settings_.islands(), budget, threads(), stop, onRound});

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
    unsaved_.insert(unsaved_.end(), ending.cutRounds.begin(), ending.cutRounds.end());
    save(ending.checkpoint);
    writePage(result);
    return result;
  }

 private:
  static double secondsSince(Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  }

  /// A thread sleeps while its island's brood is on an accelerator, so each core has several to breed for.
  uint32_t threads() const {
    constexpr uint32_t kIslandsForCore = 4;
    if (request_.threads != 0 || !engine_.acceleratorUse()) return request_.threads;
    return std::min(settings_.islands(), kIslandsForCore * Threads::cores());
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
    constexpr int kWorkForEachSaving = 20;
    const Clock::time_point began = Clock::now();
    progress_.checkpoint = checkpoint;
    progress_.seconds = secondsBefore_ + secondsSince(start_);
    store_.save(progress_, unsaved_, *search_);
    unsaved_.clear();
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
                          const std::function<void(const EvolveProgress&)>& onProgress) {
  const std::unique_ptr<Engine> engine = makeEngine(request.engine);
  const Path storePath = request.folder / kStoreName;
  std::unique_ptr<RunSettings> settings;
  if (request.resume) {
    if (!fs::exists(storePath))
      throw Error(fmt::format("{} holds no run to resume", printable(request.folder.string())),
                  "start one there with `--out`");
  } else {
    settings = RunSettings::from(request);
    if (std::error_code error; fs::create_directories(request.folder, error), error)
      throw Error(
          fmt::format("cannot make the folder {}: {}", printable(request.folder.string()), error.message()));
  }

  const FolderLock lock(request.folder);
  if (settings) {
    refuseToOverwrite(request.folder);
    evolve::Store::create(storePath, settings->toStore(),
                          request.maxLives.value_or(settings->defaultBudget()));
  }
  evolve::Store store(storePath);
  evolve::Store::Progress progress = store.progress();
  if (!settings) settings = RunSettings::from(store.settings(), request);
  return Run(request, *settings, *engine, store, std::move(progress)).perform(stop, onProgress);
}

}  // namespace neurula
