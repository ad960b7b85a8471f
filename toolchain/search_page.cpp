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

void writeSearchPage(const Path& path, const EvolveResult& result, const evolve::Store& store,
                     const evolve::Search& search, std::shared_ptr<const World> world) {
  page::SearchStory story{describeEnding(result)};
  for (const auto& [round, lives, best, mean, diversity] : store.statistics())
    story.rounds.push_back({lives, best, mean, diversity});
  for (const evolve::Descent& link : result.champion.contender.lineage.links())
    story.lineage.push_back(
        {link.epoch, link.island, link.genes, link.omitted, link.fitness, search.describe(link.changes)});

  const Module module = check(std::make_shared<Source>("best.genome", result.genome));
  Inspection inspection(module.genome, Venue(std::move(world)), *makeEngine(EngineKind::Interpreter));
  page::Recording recording(inspection);
  const Outcome outcome = inspection.live(0, {std::array<Observer*, 1>{&recording}});

  OutputFile file(path);
  const std::string folder = std::filesystem::weakly_canonical(path).parent_path().filename();
  writePage(file, {fmt::format("The search in {}", folder), 0, outcome, textOf(module), std::move(story)},
            recording);
  file.commit();
}

}  // namespace neurula
