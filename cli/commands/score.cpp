#include <fmt/compile.h>
#include <set>

#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"
#include "report/life_files.hpp"
#include "toolchain/measure/score.hpp"

namespace neurula::cli {
namespace {

/// The measures that the worlds of all the candidates have, and none where those differ.
std::span<const std::string_view> sharedMeasures(std::span<const Candidate> candidates) {
  const bool areAlike = std::ranges::all_of(candidates, [&](const Candidate& each) {
    return std::ranges::equal(each.world->measureNames(), candidates.front().world->measureNames());
  });
  return areAlike && !candidates.empty() ? candidates.front().world->measureNames()
                                         : std::span<const std::string_view>();
}

/// The fitness of a life with no scored step is left empty.
void appendRow(std::string& rows, std::string_view name, const Score& score, size_t measures) {
  const Outcome& outcome = score.outcome;
  const auto end = std::back_inserter(rows);
  fmt::format_to(end, FMT_COMPILE("{},{},"), name, score.seed);
  if (outcome.scoredSteps > 0) fmt::format_to(end, FMT_COMPILE("{}"), outcome.fitness);
  fmt::format_to(end, FMT_COMPILE(",{},{}"), outcome.neurons, outcome.synapses);
  for (const double value : std::span(outcome.measures).first(measures))
    fmt::format_to(end, FMT_COMPILE(",{}"), value);
  rows += '\n';
}

class ScoreCommand {
 public:
  void declare(Flags flags) {
    flags.paths("GENOME", "Genomes, or folders of them", paths_);
    flags.number("--seed", "The first seed (default 0)", seeds_.first);
    flags.number("--seeds", "How many lives each genome has (default 1)", seeds_.count, 1);
    declareThreads(flags, threadCount_);
    declareWorld(flags, world_);
    declareBatchEngine(flags, engine_);
  }

  Exit perform() const {
    const std::vector<Path> genomes = findGenomes(locateGenomes(paths_));
    Threads readers(genomes.size() == 1 ? 1 : threadCount_);
    Loader loader(world_);
    std::vector<Candidate> candidates(genomes.size());
    std::vector<std::vector<Diagnostic>> diagnostics(genomes.size());
    std::vector<std::string> names(genomes.size());
    readers.forEach(genomes.size(), [&](size_t index, size_t /*thread*/) {
      Specimen specimen = loader.load(genomes[index]);
      candidates[index] = {std::move(specimen.module.genome), specimen.world};
      diagnostics[index] = std::move(specimen.module.diagnostics);
      names[index] = pathCell(specimen.module.root().source->name());
    });
    if (std::ranges::count_if(diagnostics, printErrors) > 0) return Exit::Findings;

    const std::unique_ptr<Engine> engine = makeEngine(engine_);
    const bool isOneSmallLife =
        candidates.size() == 1 && seeds_.count == 1 && !candidates[0].world->sharesLifeAmongThreads();
    Threads threads(isOneSmallLife ? 1 : threadCount_);
    const std::span<const std::string_view> measures = sharedMeasures(candidates);
    OutputFile out("-");
    out.print("genome,seed,fitness,neurons,synapses{}{}\n", measures.empty() ? "" : ",",
              fmt::join(measures, ","));
    std::set<size_t> unscored;
    score(candidates, seeds_, *engine, threads, [&](const std::vector<Score>& scores) {
      std::string rows;
      std::set<size_t> unscoredHere;
      for (const Score& each : scores) {
        appendRow(rows, names[each.candidate], each, measures.size());
        if (each.outcome.scoredSteps == 0) unscoredHere.insert(each.candidate);
      }
      return [&, rows = std::move(rows), unscoredHere = std::move(unscoredHere)] {
        out.write(rows);
        unscored.insert(unscoredHere.begin(), unscoredHere.end());
      };
    });
    out.commit();
    for (const size_t index : unscored)
      if (candidates[index].world->periphery().actuators > 0 || unscored.size() < candidates.size())
        fmt::print(stderr, "warning: {} has no task that scores a step, so it has no fitness\n",
                   printable(genomes[index].string()));
    if (const auto use = engine->acceleratorUse())
      fmt::print(stderr, "{}", describe(*use, genomes.size() * seeds_.count));
    return Exit::Success;
  }

 private:
  std::vector<Path> paths_;
  Seeds seeds_;
  uint32_t threadCount_ = 0;
  WorldChoice world_;
  EngineKind engine_ = EngineKind::Auto;
};

}  // namespace

void declareScore(Flags program) {
  addCommand<ScoreCommand>(program, "score", "Live many lives, and print each one's fitness as CSV");
}

}  // namespace neurula::cli
