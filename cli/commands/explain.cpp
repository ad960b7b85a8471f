#include "toolchain/measure/explain.hpp"

#include <cmath>
#include <numeric>

#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"
#include "compiler/check/formula.hpp"
#include "support/text.hpp"

namespace neurula::cli {
namespace {

/// An explanation as text.
class Narrator {
 public:
  Narrator(const Specimen& specimen, std::span<const Expectation> expectations,
           const Explanation& explanation)
      : module_(specimen.module),
        world_(*specimen.world),
        expectations_(expectations),
        explanation_(explanation),
        life_(explanation.life) {}

  std::string tell(Seeds seeds) const {
    std::string text =
        fmt::format("{}, seed {}\n{}\n", strong(module_.root().source->name()), seeds.first, life_.summary);
    text += fmt::format("Each gene is knocked out in {}.", counted(seeds.count, "life", "lives"));
    if (explanation_.whole.isScored)
      text += fmt::format(" With all of them, the mean fitness is {:.4f}.", explanation_.whole.fitness);
    text += '\n';
    for (uint32_t gene = 0; gene < module_.genome.size(); ++gene) text += tellGene(gene);
    return text + tellNetwork();
  }

 private:
  std::string strong(std::string_view text) const {
    return terminal_.paint(printable(text), Terminal::Style::Strong);
  }
  static std::string byType(const std::map<ir::Operand, uint32_t>& counts) {
    std::vector<std::string> parts;
    for (const auto& [type, count] : counts)
      parts.push_back(fmt::format("{} {}", withCommas(count), spell(type)));
    return fmt::to_string(fmt::join(parts, ", "));
  }

  std::string tellGene(uint32_t index) const {
    const LifeDescription::Gene& gene = life_.genes[index];
    const auto& [file, syntax, damaged] = module_.genes[index];
    std::vector<std::string> commands;
    for (const syntax::Item& command : file->commandsOf(*syntax))
      commands.push_back(printable(file->source->text(command.span)));
    const std::string steps = gene.firstStep == gene.lastStep
                                  ? fmt::format("in step {}", gene.firstStep)
                                  : fmt::format("from step {} to {}", gene.firstStep, gene.lastStep);
    return fmt::format(
        "\n{}\n  c        {}\n  does     {}\n  fired    {}\n  without  {}\n",
        strong(nameOfGene(module_, index)), formulaOf(module_, index), fmt::join(commands, " "),
        gene.cellsByType.empty() ? "never" : fmt::format("in {}, {}", byType(gene.cellsByType), steps),
        index < explanation_.knockouts.size()
            ? tellLoss(explanation_.knockouts[index])
            : fmt::format("not tried: the limit is {}", counted(Explanation::kMostKnockouts, "gene")));
  }

  std::string tellLoss(const Explanation::Performance& without) const {
    const Explanation::Performance& whole = explanation_.whole;
    std::vector<std::string> changes;
    if (const double loss = whole.fitness - without.fitness; loss != 0)
      changes.push_back(fmt::format("fitness {} by {:.4f}", loss > 0 ? "falls" : "rises", std::fabs(loss)));
    const auto compare = [&](double before, double after, std::string_view noun) {
      if (before != after)
        changes.push_back(fmt::format("{:.4g} {} in place of {:.4g}", after, noun, before));
    };
    for (size_t index = 0; const std::string_view name : world_.measureNames()) {
      compare(whole.measures[index], without.measures[index], name);
      ++index;
    }
    compare(whole.neurons, without.neurons, without.neurons == 1 ? "neuron" : "neurons");
    compare(whole.synapses, without.synapses, without.synapses == 1 ? "synapse" : "synapses");
    const size_t lives = whole.outputHashes.size();
    const size_t differing =
        std::transform_reduce(whole.outputHashes.begin(), whole.outputHashes.end(),
                              without.outputHashes.begin(), size_t{0}, std::plus(), std::not_equal_to());
    if (differing > 0 && whole.fitness == without.fitness)  // A change in fitness says as much.
      changes.push_back(
          fmt::format("the outputs change in {} of {}", differing, counted(lives, "life", "lives")));
    std::string text = fmt::to_string(fmt::join(changes, "; "));
    for (size_t index = 0; index < expectations_.size(); ++index) {
      if (whole.meets[index] == without.meets[index]) continue;
      text += fmt::format("{}{}: {}", text.empty() ? "" : "\n           ",
                          whole.meets[index] ? "fails" : "passes", printable(expectations_[index].title()));
    }
    return text.empty() ? "nothing changes" : text;
  }

  std::string tellNetwork() const {
    std::string text = fmt::format("\n{}\n  neurons  {}\n", strong("network"),
                                   life_.neuronsByType.empty() ? "none" : byType(life_.neuronsByType));
    const auto addLines = [&](std::string_view label, const std::vector<std::string>& lines) {
      if (!lines.empty()) text += fmt::format("  {:9}{}\n", label, fmt::join(lines, "\n           "));
    };
    std::vector<std::string> wiring, delays;
    for (const auto& [from, to, synapses, weight] : life_.wiring)
      wiring.push_back(fmt::format("{} -> {}: {}{}", world_.nameOf(from), world_.nameOf(to),
                                   counted(synapses, "synapse"),
                                   weight == 1 ? "" : fmt::format(", mean weight {:.4g}", weight)));
    for (const auto& [sensor, actuator, steps] : life_.delays)
      delays.push_back(fmt::format("{} -> {}: {}", world_.nameOf(sensor), world_.nameOf(actuator),
                                   steps ? counted(*steps, "step") : "no path"));
    addLines("wiring", wiring);
    addLines("delay", delays);
    addLines("injury", life_.recovery);
    return text + fmt::format("  {}\n", life_.remark);
  }

  const Module& module_;
  const World& world_;
  std::span<const Expectation> expectations_;
  const Explanation& explanation_;
  const LifeDescription& life_;
  Terminal terminal_ = Terminal::of(stdout);
};

uint64_t affordableSeeds(const Specimen& specimen) {
  if (!specimen.world->dependsOnSeed()) return 1;
  constexpr uint64_t kWorkForGene = 5'000'000;
  const auto work = static_cast<uint64_t>(specimen.world->workInLife());
  // More genes make for both more lives and slower ones.
  constexpr uint64_t kUsualGenes = 50;
  const uint64_t bulk = std::max<uint64_t>(1, specimen.module.genome.size() / kUsualGenes);
  return std::clamp<uint64_t>(kWorkForGene / std::max<uint64_t>(1, work) / (bulk * bulk), 1, 20);
}

class Explain {
 public:
  void declare(Flags flags) {
    flags.required("GENOME", "", "A genome; - is standard input", path_);
    flags.number("--seed", "The first seed, whose life is described (default 0)", seeds_.first);
    flags.number(
        "--seeds",
        "How many lives each knockout has (default: 20, or fewer if they are long or the genes many)",
        seedCount_, 1, Expectation::kMostSeeds);
    declareThreads(flags, threadCount_);
    declareWorld(flags, world_);
    declareEngine(flags, engine_);
  }

  Exit perform() {
    Loader loader(world_);
    const Specimen specimen = loader.load(locateGenome(path_));
    if (printErrors(specimen.module.diagnostics)) return Exit::Findings;

    // Expectations are about their own tasks, which these flags replace.
    std::vector<Expectation> expectations;
    for (const Expectation& expectation : specimen.worldFile->expectations)
      if (!world_.changes.task && !world_.changes.steps &&
          (world_.scenario.empty() || expectation.scenario == world_.scenario))
        expectations.push_back(expectation);

    if (expectations.empty() && !specimen.worldFile->expectations.empty())
      std::fputs("The world's expectations are for other tasks or lengths, so they are not tried.\n", stderr);

    seeds_.count = seedCount_.value_or(affordableSeeds(specimen));
    Threads threads(threadCount_);
    const Explanation explanation =
        explain(specimen, expectations, loader, seeds_, *makeEngine(engine_), threads);
    writeFile("-", Narrator(specimen, expectations, explanation).tell(seeds_));
    return Exit::Success;
  }

 private:
  Path path_;
  Seeds seeds_;
  std::optional<uint64_t> seedCount_;
  uint32_t threadCount_ = 0;
  WorldChoice world_;
  EngineKind engine_ = EngineKind::Auto;
};

}  // namespace

void declareExplain(Flags program) {
  addCommand<Explain>(program, "explain", "Say what each gene does in a life, and what is lost without it");
}

}  // namespace neurula::cli
