#include "toolchain/search/evolve.hpp"

#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"
#include "cli/commands/progress_line.hpp"
#include "cli/commands/replicates.hpp"
#include "runtime/tasks/built_in_tasks.hpp"
#include "toolchain/experiment/manifest.hpp"
#include "toolchain/load/claim_names.hpp"
#include "toolchain/load/world_beside.hpp"
#include "toolchain/models/models.hpp"
#include "toolchain/search/ancestors_rows.hpp"

namespace neurula::cli {
namespace {

std::string describeWorkers(std::span<const evolve::WorkerRate> workers) {
  constexpr size_t kMostNamed = 6;
  if (workers.empty()) return "; waiting for a worker";
  std::string text = fmt::format("; {}:", counted(workers.size(), "worker"));
  for (size_t index = 0; index < workers.size(); ++index) {
    // Of many, the fastest and the slowest.
    if (index == kMostNamed - 1 && workers.size() > kMostNamed) text += " ...,";
    if (index >= kMostNamed - 1 && index + 1 < workers.size()) continue;
    text += fmt::format(" {} at {},", workers[index].name,
                        withCommas(static_cast<uint64_t>(workers[index].livesPerSecond)));
  }
  text.pop_back();
  return text;
}

std::string describeProgress(const EvolveProgress& progress) {
  constexpr uint64_t kLivesUntilStalled = 200'000;
  std::string line = fmt::format("{} lives, {} a second", withCommas(progress.lives),
                                 withCommas(static_cast<uint64_t>(progress.livesPerSecond)));
  if (progress.bestFitness) line += fmt::format(", best fitness {:.4f}", *progress.bestFitness);
  if (const uint64_t idle = progress.lives - progress.livesAtLastGain; idle > kLivesUntilStalled)
    line += fmt::format(", stalled for {}", withCommas(idle));
  if (progress.workers) line += describeWorkers(*progress.workers);
  return line;
}

std::vector<std::string> methodNames() {
  std::vector<std::string> names;
  for (const Model* model : allModels())
    for (const evolve::Method& method : model->methods())
      if (std::ranges::count(names, method.name) == 0) names.emplace_back(method.name);
  return names;
}

/// "Default: 8 (lattice), 4 (...)", from each model's default method.
std::string defaults(const std::function<std::string(const evolve::Method&)>& valueOf) {
  std::vector<std::string> values;
  for (const Model* model : allModels())
    values.push_back(fmt::format("{} ({})", valueOf(model->methods().front()), nameOf(model->id())));
  return fmt::format("Default: {}", fmt::join(values, ", "));
}

class Evolve {
 public:
  void declare(Flags flags) {
    constexpr uint32_t kMostIslands = 4096;
    constexpr uint64_t kMostLives = 1'000'000'000'000;
    flags.option("TASK", "", "A built-in task, as for --task, or what-where, or a world file",
                 [this](const std::string& task) { task_ = task; });
    flags.option("--out", "DIR", "The folder for a new run",
                 [this](const std::string& path) { out_ = path; });
    flags.option("--resume", "DIR", "Go on with the run or the experiment in this folder",
                 [this](const std::string& path) { resumed_ = path; });
    const std::vector<std::string> methods = methodNames();
    flags.choice("--method", methods,
                 defaults([](const evolve::Method& method) { return std::string(method.name); }),
                 [this, methods](size_t index) { request_.method = methods[index]; });
    flags.repeated("--from", "GENOME",
                   "Start from this genome, or from those in a folder. It may be repeated",
                   [this](const std::string& path) { from_.emplace_back(path); });
    flags.number("--max-lives",
                 "The budget, which a resumed run may raise. " +
                     defaults([](const evolve::Method& method) { return withCommas(method.defaultBudget); }),
                 request_.maxLives, 1, kMostLives);
    flags.number("--islands",
                 "A run can use as many threads as it has islands. " +
                     defaults([](const evolve::Method& method) { return withCommas(method.defaultIslands); }),
                 request_.islands, 1, kMostIslands);
    flags.number("--seed", "Default: 0", request_.seed);
    flags.number("--runs", "Make an experiment of so many runs, with seeds that count from --seed", runs_, 1,
                 ExperimentManifest::kMostRuns);
    declareThreads(flags, request_.threads);
    declareQueue(flags, "Have workers live the lives, through the Redis server at redis://HOST:PORT",
                 request_.queue);
    declareWorld(flags, world_);
    declareBatchEngine(flags, request_.engine);
  }

  Exit perform() {
    if (out_.has_value() == resumed_.has_value())
      throw Error("give either `--out DIR` for a new run, or `--resume DIR`");
    request_.resume = resumed_.has_value();
    request_.folder = out_ ? *out_ : resumed_.value_or("");
    if (task_) takeTask(*task_);
    const std::vector<Path> ancestors = findGenomes(locateGenomes(from_));
    if (ancestors.empty() && !from_.empty()) throw Error("`--from` has no genome to start from");
    if (!ancestors.empty() && !request_.resume) takeWorldOf(ancestors.front());
    if (world_.file) {
      const Path genome =
          ancestors.empty() ? Path(*world_.file).replace_extension(".genome") : ancestors.front();
      request_.worldFile = std::make_shared<WorldFile>(withNamesOf(genome, readWorldFile(*world_.file)));
    }
    request_.scenario = world_.scenario;
    request_.world = world_.changes;
    for (const Path& path : ancestors) {
      const DiskFiles files;
      Module module = check(files.read(path), &files);
      if (printErrors(module.diagnostics)) return Exit::Findings;
      request_.ancestors.push_back(std::move(module.genome));
    }
    addRowsOfAncestors(request_, ancestors);

    if (runs_ || ExperimentManifest::isIn(request_.folder)) return performReplicates(request_, runs_);

    ProgressLine line;
    const auto show = [&](const EvolveProgress& progress) {
      line.show(describeProgress(progress), progress.lives, progress.maxLives);
    };
    const EvolveResult result = runEvolution(
        request_, catchInterruptions(), {show, [&](const std::string& sentence) { line.say(sentence); }});
    line.clear();
    writeFile("-", describe(result));
    if (result.acceleratorUse && !request_.queue)
      fmt::print(stderr, "{}", cli::describe(*result.acceleratorUse, result.lives - result.livesBefore));
    return result.isSuccess() ? Exit::Success : Exit::Findings;
  }

 private:
  void takeTask(const std::string& task) {
    const std::string extension = Path(task).extension();
    if (equalsIgnoringCase(extension, ".csv"))
      throw Error(fmt::format("{} could be a data set, a truth table or a schedule", quote(task)),
                  "give it as `--data`, as `--table` or as `--schedule`");
    if (equalsIgnoringCase(extension, ".pla"))
      throw Error(fmt::format("{} is a truth table", quote(task)), "give it as `--table`");
    if (equalsIgnoringCase(extension, ".genome"))
      throw Error(fmt::format("{} is a genome, and a task or a world belongs here", quote(task)),
                  "give it as `--from` to start a search from it");
    const bool isBuiltIn = makeBuiltInTask(task) != nullptr;
    if (!isBuiltIn && (!extension.empty() || std::filesystem::is_regular_file(task))) {
      if (world_.file) throw Error("give only one world");
      world_.file = orInStandardLibrary(task);
    } else {
      if (world_.changes.task) throw Error("give only one task");
      world_.changes.task = TaskSource{.name = task};
    }
  }

  /// A search that is given no task and no world takes that of its ancestor, as other commands do.
  void takeWorldOf(const Path& ancestor) {
    const Path own = worldBeside(ancestor);
    if (std::error_code absent;
        !world_.changes.task && !world_.file && std::filesystem::is_regular_file(own, absent))
      world_.file = own;
  }

  static std::string describe(const EvolveResult& result) {
    std::string text = fmt::format("{}{}{}\n", result.genome, result.champion ? "\n" : "",
                                   describeResult(result, printable(result.genomeFile.string())));
    if (result.hasExpectations && result.champion && !result.isSuccess())
      text += fmt::format("`neurula test {}` names any claim that it fails.\n",
                          printable(result.genomeFile.string()));
    if (result.ending == EvolveResult::Ending::Interrupted) text += "`--resume` goes on from here.\n";
    if (result.ending == EvolveResult::Ending::OutOfBudget)
      text += "`--resume` with a larger `--max-lives` goes on from here.\n";
    return text;
  }

  EvolveRequest request_;
  std::optional<uint32_t> runs_;
  WorldChoice world_;
  std::optional<std::string> task_;
  std::optional<Path> out_, resumed_;
  std::vector<Path> from_;
};

}  // namespace

void declareEvolve(Flags program) {
  addCommand<Evolve>(program, "evolve", "Search for a genome that solves a task");
}

}  // namespace neurula::cli
