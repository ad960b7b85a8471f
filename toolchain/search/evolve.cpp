#include "toolchain/search/evolve.hpp"

#include "compiler/check/checker.hpp"
#include "evolve/coordinator.hpp"
#include "evolve/examination.hpp"
#include "evolve/queue/queue_executor.hpp"
#include "support/text.hpp"
#include "toolchain/load/world_beside.hpp"
#include "toolchain/search/plan.hpp"
#include "toolchain/search/recipe.hpp"
#include "toolchain/search/run_folder.hpp"
#include "toolchain/search/search_page.hpp"
#include "toolchain/search/worker.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Ending = EvolveResult::Ending;

constexpr auto kBetweenCheckpoints = std::chrono::seconds(1);
constexpr auto kBetweenPages = std::chrono::seconds(3);
constexpr auto kBetweenReports = std::chrono::milliseconds(100);

/// A run in its folder, from the store to the files that it leaves.
class Run {
 public:
  Run(const EvolveRequest& request, const SearchPlan& plan, const Engine& engine, RunFolder& folder,
      evolve::Store& store, evolve::Store::Progress progress, const std::atomic<bool>& stop,
      const EvolveObserver& observer)
      : request_(request),
        plan_(plan),
        engine_(engine),
        search_(plan.makeSearch(engine)),
        folder_(folder),
        store_(store),
        progress_(std::move(progress)),
        stop_(stop),
        observer_(observer) {}

  EvolveResult perform() {
    const uint64_t budget = request_.maxLives.value_or(progress_.maxLives);
    folder_.writeWorld(championsWorld_);
    const bool wasOfVersion1 = std::exchange(progress_.isOfVersion1, false);
    if (wasOfVersion1) upgrade();
    if (const auto& last = progress_.result;
        last && ((last->champion.solved && search_->stopsWhenSolved()) || budget == progress_.maxLives))
      return recall(*last);
    if (const uint64_t spent = progress_.result ? progress_.maxLives : livesBefore_; budget < spent) {
      throw Error(fmt::format("this run has used a budget of {} already, so it cannot go on with {}",
                              withCommas(spent), withCommas(budget)),
                  "`--max-lives` counts from the start of the run");
    }
    // The world beside a store of version 1 asks for the binary tolerance, whatever the targets.
    if (wasOfVersion1 && !plan_.criteria().firstWorld().goal.hasBinaryTolerances())
      folder_.replaceWorld(championsWorld_);
    progress_.maxLives = budget;

    progress_.result.reset();
    return finish(coordinate());
  }

 private:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  /// Brings the progress from a store of version 1 up to date. Its champion stays solved only if it meets
  /// today's rule.
  void upgrade() {
    for (evolve::Bytes& island : progress_.checkpoint.islands)
      if (!island.empty()) island = search_->upgradeIsland(island);
    std::optional<evolve::Champion>& champion = progress_.checkpoint.champion;
    const std::optional<evolve::Champion> solved =
        progress_.result && progress_.result->champion.solved ? progress_.result->champion : champion;
    if (!solved) return;

    const evolve::Criteria& criteria = plan_.criteria();
    const std::unique_ptr<evolve::Worker> worker = search_->makeWorker();
    const std::atomic<bool> never = false;
    evolve::Examination examination(criteria, *worker, Random(0, Random::Purpose::Examination),
                                    criteria.seeds(), never);
    if (examination.meetsGoalOnUsersSeeds(solved->contender.genotype)) return;
    observer_.onNotice(
        "This run's champion does not meet the task's goal as this release judges it, so the search goes "
        "on.");
    champion.reset();
    progress_.result.reset();
  }

  evolve::Ending coordinate() {
    std::unique_ptr<evolve::Executor> threads;
    if (request_.queue) {
      const std::string identity = fmt::format("{}:{}", hostName(), fs::canonical(folder_.path()).string());
      queue_.emplace(*search_, evolve::QueueExecutor::Options{*request_.queue, identity, plan_.toStore(),
                                                              observer_.onNotice});
    } else {
      threads =
          makeThreadExecutor(*search_, std::min(plan_.islands(), breedingThreads(request_.threads, engine_)));
    }
    const evolve::Checkpoint& start = progress_.checkpoint;
    shown_ = {start.lives, progress_.maxLives, start.livesAtLastGain};
    if (start.champion) shown_.bestFitness = start.champion->figures.fitness;
    const auto onWait = [&] {
      if (queue_ && Clock::now() - lastShown_ > kBetweenReports) show();
    };
    return evolve::coordinate(
        *search_, queue_ ? *queue_ : *threads, start,
        {plan_.islands(), progress_.maxLives, stop_, std::bind_front(&Run::takeRound, this), onWait});
  }

  void takeRound(const evolve::RoundReport& round) {
    const evolve::Checkpoint& state = round.state;
    if (round.statistics) {
      unsaved_.rounds.push_back(*round.statistics);
      shown_.bestFitness = round.statistics->bestFitness;
    }
    if (round.hasNewChampion) {
      unsaved_.champions.push_back({*state.champion, state.lives});
      if (request_.resume) folder_.recogniseChampion(search_->print(state.champion->contender.genotype));
    }
    const bool isFirstChampion = state.champion && !fs::exists(folder_.champion());
    const bool isDue = round.isCheckpoint && Clock::now() >= nextCheckpoint_;
    if (isDue) saveUnlessBusy(state);
    if (state.champion && (isDue || isFirstChampion)) writeChampion(*state.champion);
    if (isDue && unsaved_.rounds.empty() && Clock::now() >= nextPage_) updatePage(state);

    shown_.lives = state.lives;
    shown_.livesAtLastGain = state.livesAtLastGain;
    shown_.livesPerSecond = static_cast<double>(state.lives - livesBefore_) / seconds();
    show();
  }

  void show() {
    if (queue_) shown_.workers = queue_->workers();
    observer_.onProgress(shown_);
    lastShown_ = Clock::now();
  }

  void writeChampion(const evolve::Champion& champion) {
    folder_.writeChampion(search_->print(champion.contender.genotype), championsWorld_, store_);
  }

  const SearchPage& page() {
    if (!page_) {
      const Path world = worldBeside(folder_.champion());
      page_.emplace(folder_.page(), plan_, *search_, store_, recipeFor(plan_, progress_.maxLives, world));
    }
    return *page_;
  }

  void updatePage(const evolve::Checkpoint& checkpoint) {
    constexpr int kWorkForEachPage = 100;
    const SearchPage& report = page();
    const Clock::time_point began = Clock::now();
    report.writeProgress(checkpoint);
    const Clock::time_point now = Clock::now();
    nextPage_ = now + std::max<Clock::duration>(kBetweenPages, kWorkForEachPage * (now - began));
  }

  void noteCheckpoint(const evolve::Checkpoint& checkpoint) {
    progress_.checkpoint = checkpoint;
    progress_.seconds = secondsBefore_ + seconds();
  }

  void saveUnlessBusy(const evolve::Checkpoint& checkpoint) {
    constexpr int kWorkForEachSaving = 20;
    const Clock::time_point began = Clock::now();
    try {
      noteCheckpoint(checkpoint);
      unsaved_.elites = search_->elites({checkpoint.islands, false, stop_});
      store_.save(progress_, unsaved_, *search_);
      unsaved_ = {};
    } catch (const evolve::Store::Busy& busy) {
      observer_.onNotice(fmt::format("A checkpoint is put off: {}.", busy.message()));
    }
    const Clock::time_point now = Clock::now();
    nextCheckpoint_ =
        now + std::max<Clock::duration>(kBetweenCheckpoints, kWorkForEachSaving * (now - began));
  }

  EvolveResult resultOf(const std::optional<evolve::Champion>& champion, uint64_t lives,
                        bool isInterrupted) const {
    EvolveResult result{.ending = Ending::OutOfBudget,
                        .hasGoal = plan_.criteria().hasGoal(),
                        .hasExpectations = plan_.criteria().isUsers(),
                        .isEpisodic = plan_.criteria().firstWorld().goal.isEpisodic,
                        .champion = champion,
                        .genome = champion ? search_->print(champion->contender.genotype) : "",
                        .genomeFile = folder_.champion(),
                        .lives = lives,
                        .seconds = progress_.seconds,
                        .livesBefore = livesBefore_,
                        .acceleratorUse = engine_.acceleratorUse(),
                        .data = dataSetOf(plan_.criteria().firstWorld())};
    if (result.data && champion)
      result.holdout = scoreHoldout(check(std::make_shared<Source>("best.genome", result.genome)).genome,
                                    plan_.criteria().firstWorld(), engine_);
    if (hasStalled(progress_.checkpoint, plan_.criteria())) result.ending = Ending::Stalled;
    if (isInterrupted) result.ending = Ending::Interrupted;
    // A search that goes on once it is solved has not finished where it was stopped.
    if (champion && champion->solved && (!isInterrupted || search_->stopsWhenSolved()))
      result.ending = Ending::Solved;
    return result;
  }

  /// The files that people read come first, so that they are there even if the store cannot be saved.
  EvolveResult finish(const evolve::Ending& ending) {
    queue_.reset();
    noteCheckpoint(ending.checkpoint);
    if (ending.champion) writeChampion(*ending.champion);
    unsaved_.elites = search_->elites({ending.islands, !stop_, stop_});
    const EvolveResult result = resultOf(ending.champion, ending.lives, stop_);
    writeSummary(folder_.summary(), result, plan_.criteria().firstWorld());

    if (ending.champion) unsaved_.champions.push_back({*ending.champion, ending.lives});
    if (ending.champion && result.ending != Ending::Interrupted) progress_.result = unsaved_.champions.back();
    store_.saveFinally(progress_, unsaved_, *search_);
    page().writeResult(result, stop_);
    if (const std::optional<evolve::EliteTable>& elites = unsaved_.elites)
      observer_.onNotice(fmt::format("{} shows the {} on the {}.", printable(folder_.page().string()),
                                     counted(elites->rows.size(), "elite"),
                                     elites->isFront ? "front" : "map"));
    return result;
  }

  /// A run with nothing left to do keeps its files, which the user may have edited since.
  EvolveResult recall(const evolve::RunResult& last) {
    const EvolveResult result = resultOf(last.champion, last.lives, false);
    if (!fs::exists(folder_.champion())) writeChampion(last.champion);
    if (!fs::exists(folder_.summary()))
      writeSummary(folder_.summary(), result, plan_.criteria().firstWorld());
    if (!fs::exists(folder_.page())) page().writeResult(result, stop_);
    return result;
  }

  const EvolveRequest& request_;
  const SearchPlan& plan_;
  const Engine& engine_;
  const std::unique_ptr<evolve::Search> search_;
  RunFolder& folder_;
  evolve::Store& store_;
  evolve::Store::Progress progress_;
  const std::atomic<bool>& stop_;
  const EvolveObserver& observer_;
  const std::string championsWorld_ = plan_.championsWorld();
  const double secondsBefore_ = progress_.seconds;
  const uint64_t livesBefore_ = progress_.checkpoint.lives;
  const Clock::time_point start_ = Clock::now();

  std::optional<evolve::QueueExecutor> queue_;
  evolve::Store::History unsaved_;
  Clock::time_point nextCheckpoint_ = start_ + kBetweenCheckpoints;
  std::optional<SearchPage> page_;
  Clock::time_point nextPage_ = start_;
  EvolveProgress shown_;
  Clock::time_point lastShown_;
};

}  // namespace

EvolveResult runEvolution(const EvolveRequest& request, const std::atomic<bool>& stop,
                          const EvolveObserver& observer) {
  const std::unique_ptr<Engine> engine = makeEngine(request.engine);
  if (request.queue && request.world.task && request.world.task->custom)
    throw Error("workers run nothing but genomes, so they cannot take a task that is a program's own");
  if (request.queue && request.fitness)
    throw Error("workers run nothing but genomes, so they cannot take a fitness that is a program's own");

  // Wrong usage shows before anything is made.
  std::optional<SearchPlan> plan;
  evolve::StoredSettings settings;
  if (!request.resume) {
    plan = SearchPlan::forNewRun(request);
    plan->makeSearch(*engine);
    settings = plan->toStore();
    requireReadable(settings.at("world"));
  } else if (!fs::exists(RunFolder::storeIn(request.folder))) {
    throw Error(fmt::format("{} holds no run to resume", printable(request.folder.string())),
                "start one there with `--out`");
  }
  if (request.queue) requireQueue(*request.queue);

  RunFolder folder(request.folder);
  if (plan) {
    folder.requireUnused();
    if (const std::shared_ptr<const DataSet> data = dataSetOf(plan->criteria().firstWorld()))
      std::ranges::for_each(data->notes(), observer.onNotice);
    evolve::Store::create(folder.store(), std::exchange(settings, {}),
                          request.maxLives.value_or(plan->defaultBudget()));
  }
  evolve::Store store(folder.store());
  evolve::Store::Progress progress = store.progress();
  if (!plan) plan = SearchPlan::forStoredRun(store.settings(), request);
  return Run(request, *plan, *engine, folder, store, std::move(progress), stop, observer).perform();
}

}  // namespace neurula
