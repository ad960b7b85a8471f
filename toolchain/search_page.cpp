#include "toolchain/search_page.hpp"

#include "compiler/check/checker.hpp"
#include "support/text.hpp"
#include "toolchain/genome_text.hpp"

namespace neurula {

std::string describeEnding(const EvolveResult& result) {
  const char* otherwise = result.interrupted ? "Stopped" : "Not solved";
  return fmt::format("{} after {} and {:.2f} s.", result.champion.solved ? "Solved" : otherwise,
                     counted(result.lives, "life", "lives"), result.seconds);
}

std::string describeChampion(const evolve::Champion& champion) {
  return fmt::format("has fitness {:.4f}{}.", champion.contender.fitness,
                     champion.trials == 0 ? ""
                                          : fmt::format(", and passed on {} of {}", champion.passed,
                                                        counted(champion.trials, "fresh seed")));
}

void writeSearchPage(const Path& path, const EvolveResult& result, const evolve::Store& store,
                     const evolve::Search& search, const RunSettings& settings) {
  page::SearchStory story{
      fmt::format("{} The champion {}", describeEnding(result), describeChampion(result.champion))};
  for (const auto& [round, lives, best, mean, diversity, merit] : store.statistics())
    story.rounds.push_back({lives, best, mean, diversity});
  for (const evolve::Descent& link : result.champion.contender.lineage.links())
    story.lineage.push_back(
        {link.epoch, link.island, link.genes, link.omitted, link.fitness, search.describe(link.changes)});

  const Module module = check(std::make_shared<Source>("best.genome", result.genome));
  OutputFile file(path);
  const std::string folder = std::filesystem::weakly_canonical(path).parent_path().filename();
  settings.writePage(file, {fmt::format("The search in {}", folder), 0, textOf(module), std::move(story)},
                     module.genome);
  file.commit();
}

}  // namespace neurula
