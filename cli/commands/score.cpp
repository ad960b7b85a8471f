#include <fmt/compile.h>

#include "cli/commands/common.hpp"
#include "report/life_files.hpp"
#include "toolchain/population.hpp"

namespace neurula::cli {
namespace {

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
    const std::vector<Path> genomes = findGenomes(paths_);
    Threads readers(genomes.size() == 1 ? 1 : threadCount_);
    Loader loader(world_);
    std::vector<Entrant> entrants(genomes.size());
    std::vector<std::vector<Diagnostic>> diagnostics(genomes.size());
    std::vector<std::string> names(genomes.size());
    readers.forEach(genomes.size(), [&](size_t index, size_t /*thread*/) {
      Specimen specimen = loader.load(genomes[index]);
      entrants[index] = {std::move(specimen.module.genome), specimen};
      diagnostics[index] = std::move(specimen.module.diagnostics);
      names[index] = pathCell(specimen.module.root().source->name());
    });
    if (std::ranges::count_if(diagnostics, printErrors) > 0) return Exit::Findings;

    const std::unique_ptr<Engine> engine = makeEngine(engine_);
    const bool isOneSmallLife = entrants.size() == 1 && seeds_.count == 1 &&
                                !(entrants[0].world.world && needsTeam(*entrants[0].world.world));
    Threads threads(isOneSmallLife ? 1 : threadCount_);
    OutputFile out("-");
    const auto isEmbryo = [](const Entrant& each) { return each.world.embryo != nullptr; };
    const bool allEmbryos = !entrants.empty() && std::ranges::all_of(entrants, isEmbryo);
    out.print("genome,seed,fitness,neurons,synapses{}\n", allEmbryos ? ",epochs,pHid1,pHid2,pHid12" : "");
    const auto printOrganisms = [&](const std::vector<Score>& scores) {
      std::string rows;
      for (const auto& [index, seed, outcome] : scores)
        fmt::format_to(std::back_inserter(rows), FMT_COMPILE("{},{},{},{},{}\n"), names[index], seed,
                       outcome.fitness, outcome.neurons, outcome.synapses);
      return [&out, rows = std::move(rows)] { out.write(rows); };
    };
    const auto printEmbryo = [&](size_t index, uint64_t seed, const embryo::Outcome& outcome) {
      out.print("{},{},{},{},{}", names[index], seed, outcome.fitness, outcome.neurons, outcome.synapses);
      const auto [first, other, several] = outcome.modularity;
      if (allEmbryos) out.print(",{},{},{},{}", outcome.learning.epochs, first, other, several);
      out.write("\n");
    };
    score(std::move(entrants), seeds_, *engine, threads, printOrganisms, printEmbryo);
    out.commit();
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
