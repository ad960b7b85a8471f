#include "toolchain/test.hpp"

#include "cli/commands/common.hpp"
#include "compiler/check/formula.hpp"
#include "support/text.hpp"

namespace neurula::cli {
namespace {

class Test {
 public:
  void declare(Flags flags) {
    flags.paths("PATH", "Genomes, or folders of them; those with no expectations are passed over", paths_);
    flags.number("--seed", "The first seed (default 0)", firstSeed_);
    flags.number("--seeds", "In place of each expectation's own number of seeds", seeds_, 1,
                 Expectation::kMostSeeds);
    declareThreads(flags, threadCount_);
    declareWorld(flags, world_);
    declareEngine(flags, engine_);
  }

  Exit perform() {
    Loader loader(world_);
    Threads threads(threadCount_);
    for (const Path& path : findGenomes(paths_)) testGenome(path, loader, threads);
    if (passed_ + failed_ == 0) std::fputs("No genome here has a world with an [[expect]] table.\n", stderr);
    writeFile("-", fmt::format("{} passed, {} failed\n", passed_, failed_));
    return failed_ == 0 ? Exit::Success : Exit::Findings;
  }

 private:
  void testGenome(const Path& path, Loader& loader, Threads& threads) {
    const std::shared_ptr<const WorldFile> file = loader.worldFileFor(path);
    if (file->expectations.empty()) return;
    if (!world_.scenario.empty()) file->setupFor(world_.scenario);
    const DiskFiles files;
    Module module = check(files.read(path), &files);

    for (Expectation expectation : file->expectations) {
      if (!world_.scenario.empty() && expectation.scenario != world_.scenario) continue;
      const AnyWorld world = loader.worldFor(file, expectation.scenario, module.genome);
      checkAgainstWorld(module, world.periphery());
      if (printErrors(module.diagnostics))
        return tally(false, fmt::format("{}: it has errors\n", printable(path.string())));

      expectation.seeds = seeds_.value_or(expectation.seeds);
      testExpectation(module, world, expectation, threads);
    }
  }

  void testExpectation(const Module& module, const AnyWorld& world, const Expectation& expectation,
                       Threads& threads) {
    const auto verdictOn = [&](const ir::Genome& genome) {
      return test(genome, world, expectation, firstSeed_, *makeEngine(engine_), threads);
    };
    const Verdict verdict = verdictOn(module.genome);
    std::string text = fmt::format("{}: {} ({} of {})\n", printable(module.root().source->name()),
                                   printable(expectation.name), withCommas(verdict.passed),
                                   counted(expectation.seeds, "seed"));
    if (!verdict.holds() && verdict.counterexample) {
      const auto& [seed, claim, seen] = *verdict.counterexample;
      text += fmt::format("      It needs {}. With seed {}, `{}` came to {}.\n", withCommas(verdict.needed),
                          seed, printable(claim->text), seen);
    }
    bool passes = verdict.holds();
    for (const auto& [label, origin] : expectation.needs) {
      const uint32_t gene = findGene(module, label, origin);
      if (!verdict.holds() || !verdictOn(without(module.genome, gene)).holds()) continue;
      text += fmt::format("      It should need {}, but it holds without that.\n", nameOfGene(module, gene));
      passes = false;
    }
    if (verdict.wiredLate > 0)
      text += fmt::format("      With {}, scoring began before wiring ended, which was as late as step {}.\n",
                          counted(verdict.wiredLate, "seed"), verdict.latestWiring);
    tally(passes, text);
  }

  void tally(bool passed, std::string_view line) {
    ++(passed ? passed_ : failed_);
    const Terminal terminal = Terminal::of(stdout);
    writeFile("-", fmt::format("{}  {}",
                               passed ? terminal.paint("ok  ", Terminal::Style::Good)
                                      : terminal.paint("FAIL", Terminal::Style::Bad),
                               line));
  }

  std::vector<Path> paths_;
  uint64_t firstSeed_ = 0;
  std::optional<uint64_t> seeds_;
  uint32_t threadCount_ = 0;
  WorldChoice world_;
  EngineKind engine_ = EngineKind::Auto;

  uint64_t passed_ = 0;
  uint64_t failed_ = 0;
};

}  // namespace

void declareTest(Flags program) {
  addCommand<Test>(program, "test", "Check genomes against what their worlds expect of them");
}

}  // namespace neurula::cli
