#include "toolchain/score.hpp"

#include <fmt/compile.h>

#include "cli/commands/common.hpp"
#include "report/life_files.hpp"
#include "toolchain/embryo/score.hpp"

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
    Threads threads(genomes.size() == 1 && seeds_.count == 1 ? 1 : threadCount_);
    Loader loader(world_);
    std::vector<Candidate> candidates(genomes.size());
    std::vector<EmbryoCandidate> embryos(genomes.size());
    std::vector<std::vector<Diagnostic>> diagnostics(genomes.size());
    std::vector<std::string> names(genomes.size());
    threads.forEach(genomes.size(), [&](size_t index, size_t /*thread*/) {
      Specimen specimen = loader.load(genomes[index]);
      if (specimen.embryo) {
        embryos[index] = {std::move(specimen.module.genome), specimen.embryo};
      } else {
        candidates[index] = {std::move(specimen.module.genome), specimen.world};
      }
      diagnostics[index] = std::move(specimen.module.diagnostics);
      names[index] = pathCell(specimen.module.root().source->name());
    });
    if (std::ranges::count_if(diagnostics, printErrors) > 0) return Exit::Findings;

    const std::unique_ptr<Engine> engine = makeEngine(engine_);
    OutputFile out("-");
    const auto isEmbryo = [](const EmbryoCandidate& each) { return each.world != nullptr; };
    const bool allEmbryos = !embryos.empty() && std::ranges::all_of(embryos, isEmbryo);
    out.print("genome,seed,fitness,neurons,synapses{}\n", allEmbryos ? ",epochs,pHid1,pHid2,pHid12" : "");
    for (size_t first = 0, end = 0; first < genomes.size(); first = end) {
      while (end < genomes.size() && isEmbryo(embryos[end]) == isEmbryo(embryos[first])) ++end;
      const Output output{out, &names[first], *engine, threads};
      isEmbryo(embryos[first]) ? scoreEmbryos({&embryos[first], end - first}, allEmbryos, output)
                               : scoreOrganisms({&candidates[first], end - first}, output);
    }
    out.commit();
    if (const auto use = engine->acceleratorUse())
      fmt::print(stderr, "{}", describe(*use, candidates.size() * seeds_.count));
    return Exit::Success;
  }

 private:
  struct Output {
    OutputFile& file;
    const std::string* names;  ///< By candidate.
    const Engine& engine;
    Threads& threads;
  };

  void scoreOrganisms(std::span<const Candidate> candidates, const Output& output) const {
    score(candidates, seeds_, output.engine, output.threads, [&](const std::vector<Score>& scores) {
      std::string rows;
      for (const auto& [index, seed, outcome] : scores)
        fmt::format_to(std::back_inserter(rows), FMT_COMPILE("{},{},{},{},{}\n"), output.names[index], seed,
                       outcome.fitness, outcome.neurons, outcome.synapses);
      return [&output, rows = std::move(rows)] { output.file.write(rows); };
    });
  }

  void scoreEmbryos(std::span<const EmbryoCandidate> candidates, bool withOwnColumns,
                    const Output& output) const {
    score(candidates, seeds_, output.engine, output.threads,
          [&](size_t index, uint64_t seed, const embryo::Outcome& outcome) {
            output.file.print("{},{},{},{},{}", output.names[index], seed, outcome.fitness, outcome.neurons,
                              outcome.synapses);
            const auto [first, other, several] = outcome.modularity;
            if (withOwnColumns)
              output.file.print(",{},{},{},{}", outcome.learning.epochs, first, other, several);
            output.file.write("\n");
          });
  }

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
