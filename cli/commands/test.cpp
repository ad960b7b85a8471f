#include "toolchain/measure/test.hpp"

#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"
#include "compiler/check/formula.hpp"
#include "support/text.hpp"
#include "toolchain/load/claim_names.hpp"

namespace neurula::cli {
namespace {

class Test {
 public:
  void declare(Flags flags) {
    flags.paths("PATH",
                "Genomes, or folders of them; in a folder, those with no expectations are passed over",
                paths_);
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
    const std::vector<Path> named = locateGenomes(paths_);
    for (const Path& path : findGenomes(named)) {
      if (testGenome(path, loader, threads) || std::ranges::count(named, path) == 0) continue;
      throw Error(fmt::format("there is nothing to test in {}: {}", printable(path.string()),
                              whyNothing("it has no")),
                  kHint);
    }
    if (passed_ + failed_ == 0)
      throw Error(fmt::format("there is nothing to test: {}", whyNothing("no genome here has a")), kHint);
    writeFile("-", fmt::format("{} passed, {} failed\n", passed_, failed_));
    return failed_ == 0 ? Exit::Success : Exit::Findings;
  }

 private:
  static constexpr std::string_view kHint =
      "a genome's world is the .toml file beside it, or the one that `--world` names";

  std::string whyNothing(std::string_view start) const {
    return fmt::format(
        "{} world with an `[[expect]]`{}", start,
        world_.scenario.empty() ? "" : fmt::format(" for the scenario {}", quote(world_.scenario)));
  }

  /// The expectations that are to be tried, by scenario, in the order in which the scenarios first come.
  std::vector<std::vector<Expectation>> chosenExpectations(const WorldFile& file) const {
    if (!world_.scenario.empty() && !file.expectations.empty())
      file.setupFor(world_.scenario);  // It must exist.
    std::vector<std::vector<Expectation>> groups;
    std::map<std::string_view, size_t> groupOf;
    for (const Expectation& expectation : file.expectations) {
      const std::string_view scenario =
          expectation.scenario.empty() ? file.defaultScenario() : expectation.scenario;
      if (!world_.scenario.empty() && scenario != world_.scenario) continue;
      const auto [entry, isNew] = groupOf.try_emplace(scenario, groups.size());
      if (isNew) groups.emplace_back();
      groups[entry->second].emplace_back(expectation).seeds = seeds_.value_or(expectation.seeds);
    }
    return groups;
  }

  /// Returns whether there was anything to test.
  bool testGenome(const Path& path, Loader& loader, Threads& threads) {
    const std::shared_ptr<const WorldFile> file = loader.worldFileFor(path);
    const std::vector<std::vector<Expectation>> groups = chosenExpectations(*file);
    if (groups.empty()) return false;

    const DiskFiles files;
    Module module = check(files.read(path), &files);
    if (!hasErrors(module.diagnostics))
      for (const auto& [origin, message] : findUnmadeTypes(*file, module.genome))
        fmt::print(stderr, "{}", locatedMessage(*origin.source, origin.span, "warning: " + message, ""));
    const std::unique_ptr<Engine> engine = makeEngine(engine_);
    for (const std::vector<Expectation>& expectations : groups) {
      const std::shared_ptr<const World> world =
          loader.worldFor(file, expectations.front().scenario, module.genome);
      checkAgainstWorld(module, world->periphery());
      if (printErrors(module.diagnostics)) {
        tally(false, fmt::format("{}: it has errors\n", printable(path.string())));
        break;
      }
      for (const TestResult& result :
           test({module.genome, world}, expectations, firstSeed_, *engine, threads)) {
        const auto holdsWithout = [&](uint32_t gene) {
          return test({without(module.genome, gene), world}, {&result.verdict.expectation(), 1}, firstSeed_,
                      *engine, threads)
              .front()
              .verdict.holds();
        };
        report(module, result, holdsWithout);
      }
    }
    return true;
  }

  void report(const Module& module, const TestResult& result,
              const std::function<bool(uint32_t)>& holdsWithout) {
    const Verdict& verdict = result.verdict;
    const Expectation& expectation = verdict.expectation();
    const bool blamesClaim = !verdict.claimsHold() && expectation.name.empty();
    std::string text =
        fmt::format("{}: {} ({} of {})\n", printable(module.root().source->name()),
                    printable(blamesClaim ? verdict.counterexample()->claim->text : expectation.title()),
                    withCommas(verdict.passed()), counted(expectation.seeds, "seed"));
    if (!verdict.claimsHold()) {
      const auto& [seed, claim, seen] = *verdict.counterexample();
      text += fmt::format("      It needs {}. With seed {}, `{}` came to {}.\n",
                          withCommas(verdict.needed(expectation.seeds)), seed, printable(claim->text), seen);
    }
    if (expectation.meanReturn)
      text += fmt::format("      It needs a mean return of {}, and has {:.6g}.\n", *expectation.meanReturn,
                          verdict.returns().mean());

    bool passes = verdict.holds();
    for (const auto& [label, origin] : expectation.needs) {
      const uint32_t gene = findGene(module, label, origin);
      if (!verdict.holds() || !holdsWithout(gene)) continue;
      text += fmt::format("      It should need {}, but it holds without that.\n", nameOfGene(module, gene));
      passes = false;
    }
    if (result.wiredLate > 0)
      text += fmt::format("      With {}, scoring began before wiring ended, which was as late as step {}.\n",
                          counted(result.wiredLate, "seed"), result.latestWiring);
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
