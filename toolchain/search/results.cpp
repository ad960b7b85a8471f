#include "toolchain/search/results.hpp"

#include <chrono>
#include <nlohmann/json.hpp>

#include "compiler/check/checker.hpp"
#include "support/text.hpp"
#include "toolchain/model/genome_text.hpp"
#include "toolchain/search/plan.hpp"

namespace neurula {
namespace {

using Ending = EvolveResult::Ending;

std::string_view wordFor(const EvolveResult& result) {
  switch (result.ending) {
    case Ending::Solved: return "Solved";
    case Ending::OutOfBudget: return result.hasGoal ? "Not solved" : "Finished";
    case Ending::Stalled: return "Stalled";
    case Ending::Interrupted: break;
  }
  return "Stopped";
}

std::string describeFigures(const evolve::Figures& figures, const EvolveResult& result) {
  if (figures.lives == 0) return "has not been tried on fresh seeds.";
  const std::string seeds = counted(figures.lives, "fresh seed");
  if (!result.hasGoal) return fmt::format("has a mean return of {:.6g} on {}.", figures.totalReward, seeds);
  return fmt::format("has fitness {:.4f}{}, and passed on {} of {}.{}", figures.fitness,
                     result.isEpisodic && figures.totalReward != 0
                         ? fmt::format(" and a mean return of {:.6g}", figures.totalReward)
                         : "",
                     figures.passed, seeds,
                     figures.beatsConstant ? "" : " It is no better than a constant output.");
}

}  // namespace

std::string describeResult(const EvolveResult& result, std::string_view championsName) {
  const std::string ending = fmt::format("{} after {} and {:.2f} s.", wordFor(result),
                                         counted(result.lives, "life", "lives"), result.seconds);
  if (!result.champion) return ending + " There is no champion yet.";
  return fmt::format("{} {} {}", ending, championsName, describeFigures(result.champion->figures, result));
}

void writeSummary(const Path& path, const EvolveResult& result, const World& world) {
  using Json = nlohmann::ordered_json;
  const evolve::Figures figures = result.champion.value_or(evolve::Champion()).figures;
  const auto measured = [&](const auto value) { return figures.lives > 0 ? Json(value) : Json(); };
  Json summary{{"version", 1},
               {"solved", result.ending == Ending::Solved},
               {"lives", result.lives},
               {"seconds", std::round(result.seconds * 1000) / 1000},
               {"fitness", measured(figures.fitness)},
               {"fresh_seeds", figures.lives},
               {"fresh_seeds_passed", figures.passed},
               {"interrupted", result.ending == Ending::Interrupted},
               {"beats_constant", result.isEpisodic ? Json() : measured(figures.beatsConstant)}};
  if (result.isEpisodic) summary["mean_return"] = measured(figures.totalReward);
  summary["neurons"] = measured(figures.neurons);
  for (size_t index = 0; const std::string_view name : world.measureNames())
    summary[std::string(name)] = measured(figures.measures[index++]);
  writeFile(path, summary.dump() + '\n');
}

void writeSearchPage(const Path& path, const EvolveResult& result, const evolve::Store& store,
                     const evolve::Search& search, const SearchPlan& plan, const std::atomic<bool>& stop) {
  page::SearchStory story{describeResult(result, "The champion")};
  for (const auto& [round, lives, best, mean, diversity, merit] : store.statistics())
    story.rounds.push_back({lives, best, mean, diversity});
  const evolve::Lineage lineage = result.champion ? result.champion->contender.lineage : evolve::Lineage();
  for (const evolve::Descent& link : lineage.links())
    story.lineage.push_back(
        {link.epoch, link.island, link.genes, link.omitted, link.fitness, search.describe(link.changes)});

  const Module module = check(std::make_shared<Source>("best.genome", result.genome));
  const std::string folder = std::filesystem::weakly_canonical(path).parent_path().filename();
  const page::Contents contents{fmt::format("The search in {}", folder), 0, textOf(module), std::move(story)};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  const auto goesOn = [&](uint64_t /*steps*/) {
    return !stop || std::chrono::steady_clock::now() < deadline;
  };
  OutputFile file(path);
  if (result.champion) {
    plan.model().writePage(file, contents, module.genome, plan.criteria().firstWorld(), goesOn);
  } else {
    page::writeSearchAlone(file, contents);
  }
  file.commit();
}

}  // namespace neurula
