#include "toolchain/experiment/experiment.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>

#include "evolve/coordinator.hpp"
#include "runtime/data/data_set.hpp"
#include "runtime/data/data_task.hpp"
#include "support/text.hpp"
#include "toolchain/measure/predict.hpp"
#include "toolchain/search/plan.hpp"
#include "toolchain/search/run_folder.hpp"

namespace neurula {
namespace {

/// Reads the runs of an experiment, given the plan of one of them.
class RunReader {
 public:
  RunReader(const ExperimentManifest& manifest, const Experiment& experiment, const SearchPlan& plan)
      : manifest_(manifest),
        experiment_(experiment),
        plan_(plan),
        stopsWhenSolved_(plan.makeSearch(*makeEngine(EngineKind::Auto))->stopsWhenSolved()),
        data_(experiment.data) {}

  bool isRace() const { return plan_.criteria().hasGoal() && stopsWhenSolved_ && !data_; }
  bool hasHoldout() const { return data_ && !data_->split().holdout.empty(); }

  std::string figureName() const {
    if (!data_) return experiment_.yardstick.unit;
    return fmt::format("{} {}", hasHoldout() ? "held-out" : "validation",
                       data_->encoding().hasClasses() ? "accuracy" : "R²");
  }

  RunRecord read(uint64_t seed) const {
    RunRecord run{.seed = seed, .maxLives = manifest_.maxLives};
    const Path folder = manifest_.folderOf(seed);
    if (!std::filesystem::exists(RunFolder::storeIn(folder))) return run;

    evolve::Store store(RunFolder::storeIn(folder));
    requireReplicate(store.settings(), seed);
    const evolve::Store::Progress progress = store.progress();
    run.rounds = store.statistics();
    run.lives = progress.result ? progress.result->lives : progress.checkpoint.lives;
    run.maxLives = std::max(progress.maxLives, manifest_.maxLives);
    if (!progress.result || !std::filesystem::exists(folder / "summary.json")) return run;

    const evolve::Champion& champion = progress.result->champion;
    const bool hasStalled = evolve::hasStalled(progress.checkpoint, plan_.criteria());
    const bool needsNoMore = hasStalled || (champion.solved && stopsWhenSolved_);
    if (!needsNoMore && progress.maxLives < manifest_.maxLives) return run;

    using enum RunRecord::Ending;
    run.ending = hasStalled ? Stalled : OutOfBudget;
    if (champion.solved) run.ending = Solved;
    run.summary = readSummary(folder / "summary.json");
    run.figure = figureOf(champion.figures, run);
    return run;
  }

 private:
  void requireReplicate(evolve::StoredSettings settings, uint64_t seed) const {
    const bool hasSeed = settings["seed"] == fmt::to_string(seed);
    settings["seed"] = experiment_.settings.at("seed");
    if (!hasSeed || settings != experiment_.settings)
      throw Error(fmt::format("{} holds another search than the rest of its experiment",
                              printable(manifest_.folderOf(seed).string())),
                  "move it away, and `--resume` the experiment");
  }

  /// Leaves out what the store tells, and the time, which differs from one machine to the next.
  static decltype(RunRecord::summary) readSummary(const Path& path) {
    constexpr std::array<std::string_view, 5> kLeftOut{"version", "solved", "lives", "seconds",
                                                       "interrupted"};
    const auto json = nlohmann::ordered_json::parse(readBytes(path, 1), nullptr, false);
    if (!json.is_object())
      throw Error(fmt::format("{} is damaged", printable(path.string())),
                  "delete it, and `--resume` writes it again");
    decltype(RunRecord::summary) figures;
    for (const auto& [name, value] : json.items())
      if (std::ranges::count(kLeftOut, name) == 0 && isName(name) && value.is_primitive() &&
          !value.is_string())
        figures.emplace_back(name, value.is_null() ? "" : value.dump());
    return figures;
  }

  std::optional<double> figureOf(const evolve::Figures& figures, const RunRecord& run) const {
    if (hasHoldout()) {
      const std::string wanted = fmt::format("holdout_{}", data_->scoreName());
      for (const auto& [name, value] : run.summary)
        if (name == wanted) return parseNumber<double>(value);
      return std::nullopt;
    }
    if (figures.lives == 0) return std::nullopt;
    return data_ ? figures.measures[DataTask::kValidationScore]
                 : experiment_.yardstick.scoreOf(figures.fitness, figures.merit);
  }

  const ExperimentManifest& manifest_;
  const Experiment& experiment_;
  const SearchPlan& plan_;
  const bool stopsWhenSolved_;
  const std::shared_ptr<const DataSet> data_;
};

}  // namespace

Experiment Experiment::read(const ExperimentManifest& manifest) {
  const std::optional<Path> store = manifest.firstStore();
  if (!store)
    throw Error(fmt::format("{} holds no run yet", printable(manifest.folder.string())),
                "start its experiment again with `--out`");
  Experiment experiment{.folder = manifest.folder, .settings = evolve::Store(*store).settings()};
  const SearchPlan plan = SearchPlan::forStoredRun(experiment.settings);
  const World& world = plan.criteria().firstWorld();
  experiment.hasGoal = plan.criteria().hasGoal();
  experiment.yardstick = yardstickOf(world);
  experiment.lowerFigureIsBetter = experiment.yardstick.lessIsBetter && !world.goal.isDataSet;
  experiment.data = dataSetOf(world);

  const RunReader reader(manifest, experiment, plan);
  experiment.isRace = reader.isRace();
  experiment.figureName = reader.figureName();
  for (const uint64_t seed : manifest.seeds()) experiment.runs.push_back(reader.read(seed));
  return experiment;
}

size_t Experiment::count(RunRecord::Ending ending) const {
  return std::ranges::count(runs, ending, &RunRecord::ending);
}

std::string Experiment::runsTable() const {
  constexpr std::array kEndings{"unfinished", "solved", "out_of_budget", "stalled"};
  std::vector<std::string> columns;
  for (const RunRecord& run : runs)
    for (const auto& [name, value] : run.summary)
      if (std::ranges::count(columns, name) == 0) columns.push_back(name);

  std::string text = "seed,ending,solved,lives,max_lives";
  for (const std::string& name : columns) text += ',' + name;
  for (const RunRecord& run : runs) {
    text += fmt::format("\n{},{},{},{},{}", run.seed, kEndings.at(static_cast<size_t>(run.ending)),
                        run.ending == RunRecord::Ending::Solved, run.lives, run.maxLives);
    const std::map<std::string, std::string> values(run.summary.begin(), run.summary.end());
    for (const std::string& name : columns) text += ',' + (values.contains(name) ? values.at(name) : "");
  }
  return text + '\n';
}

std::string Experiment::curvesTable() const {
  std::string text = "seed,round,lives,score,best_fitness,mean_fitness,diversity\n";
  for (const RunRecord& run : runs)
    for (const evolve::RoundStatistics& each : run.rounds)
      fmt::format_to(std::back_inserter(text), "{},{},{},{},{},{},{}\n", run.seed, each.round, each.lives,
                     yardstick.scoreOf(each.bestFitness, each.bestMerit), each.bestFitness, each.meanFitness,
                     each.diversity);
  return text;
}

}  // namespace neurula
