#include "toolchain/search/search_page.hpp"

#include <algorithm>
#include <chrono>

#include "compiler/check/checker.hpp"
#include "support/text.hpp"
#include "toolchain/model/genome_text.hpp"
#include "toolchain/search/yardstick.hpp"

namespace neurula {
namespace {

using Story = page::SearchStory;

std::optional<Story::Quote> quoteOf(const evolve::Figures& figures, const World& world) {
  if (figures.lives == 0 || world.goal.isDataSet) return std::nullopt;
  const Yardstick yardstick = yardstickOf(world);
  const double score = yardstick.scoreOf(figures.fitness, figures.merit);
  return Story::Quote{
      yardstick.unit == "fitness" ? fmt::format("{:.4f}", score) : fmt::format("{:.6g}", score),
      fmt::format("{}, on {}", yardstick.unit, counted(figures.lives, "fresh seed"))};
}

void addHoldout(const DataSet& data, const HoldoutScore& holdout, Story& story) {
  const Encoding& encoding = data.encoding();
  story.quote = {encoding.hasClasses() ? fmt::format("{:.1f}%", 100 * holdout.score)
                                       : fmt::format("{:.4f}", holdout.score),
                 fmt::format("{}, on {}", encoding.hasClasses() ? "accuracy" : "R²",
                             counted(holdout.rows, "held-out row"))};
  story.holdout = {encoding.target.name, encoding.target.categories, {}, holdout.predictions};
  for (const uint32_t row : data.split().holdout) story.holdout->targets.push_back(data.targets()[row]);
}

Story::Elites elitesOf(const evolve::EliteTable& table) {
  Story::Elites elites{table.isFront};
  for (const auto& [name, width] : table.measures) elites.measures.emplace_back(name, width);
  for (const auto& [places, error, fitness, passed, lives, isFresh, genome] : table.rows) {
    elites.rows.push_back({{}, {}, error, fitness, passed, lives, isFresh, genome});
    for (const auto& [cell, value] : places) {
      elites.rows.back().cells.push_back(cell);
      elites.rows.back().values.push_back(value);
    }
  }
  return elites;
}

Story::Status statusOf(const EvolveResult& result) {
  if (result.ending == EvolveResult::Ending::Solved) return Story::Status::Solved;
  return result.hasGoal && result.ending != EvolveResult::Ending::Interrupted ? Story::Status::Failed
                                                                              : Story::Status::Ended;
}

Module checkChampion(const std::string& genome) {
  return check(std::make_shared<Source>("best.genome", genome));
}

}  // namespace

SearchPage::SearchPage(Path path, const SearchPlan& plan, const evolve::Search& search,
                       const evolve::Store& store, Story::Recipe recipe)
    : path_(std::move(path)), plan_(plan), search_(search), store_(store), recipe_(std::move(recipe)) {}

std::string SearchPage::title() const {
  return "The search in " + std::filesystem::weakly_canonical(path_).parent_path().filename().string();
}

Story SearchPage::storyOf(const std::optional<evolve::Champion>& champion, const Module& module) const {
  constexpr uint32_t kMostChampions = 100;
  const World& world = plan_.criteria().firstWorld();
  const Yardstick yardstick = yardstickOf(world);
  Story story{.recipe = recipe_, .unit = yardstick.unit, .lessIsBetter = yardstick.lessIsBetter};
  for (const auto& [round, lives, best, mean, diversity, merit] : store_.statistics())
    story.rounds.push_back({lives, yardstick.scoreOf(best, merit), best, mean, diversity});
  if (const std::optional<evolve::EliteTable> table = store_.elites()) story.elites = elitesOf(*table);
  if (!champion) return story;

  for (auto& [lives, genome] : store_.latestChampions(kMostChampions)) {
    const auto round = std::ranges::lower_bound(story.rounds, lives, {}, &Story::Round::lives);
    story.champions.push_back(
        {lives, round == story.rounds.end() ? std::nullopt : std::optional(round->score), std::move(genome)});
  }
  // A round's figures never fall, so they can be above the champion's own.
  const evolve::Figures& figures = champion->figures;
  if (!story.champions.empty() && figures.lives > 0)
    story.champions.back().score = yardstick.scoreOf(figures.fitness, figures.merit);
  for (const evolve::Descent& link : champion->contender.lineage.links())
    story.ancestors.push_back(
        {link.epoch, link.island, link.genes, link.omitted, search_.describe(link.changes)});
  story.quote = quoteOf(figures, world);
  story.genome = module.root().source->text();
  story.genes = module.genome.size();
  return story;
}

void SearchPage::writeProgress(const evolve::Checkpoint& checkpoint) const {
  const std::optional<evolve::Champion>& champion = checkpoint.champion;
  Story story = storyOf(champion, checkChampion(champion ? search_.print(champion->contender.genotype) : ""));
  story.verdict = "Running";
  story.ending = fmt::format("for {} so far.", counted(checkpoint.lives, "life", "lives"));
  OutputFile file(path_);
  page::writeSearchAlone(file, {.title = title(), .search = &story});
  file.commit();
}

void SearchPage::writeResult(const EvolveResult& result, const std::atomic<bool>& stop) const {
  const Module module = checkChampion(result.genome);
  Story story = storyOf(result.champion, module);
  story.status = statusOf(result);
  story.verdict = verdictOf(result);
  story.ending = describeResult(result, "The champion").substr(story.verdict.size() + 1);
  if (result.holdout) addHoldout(*result.data, *result.holdout, story);

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
  constexpr uint64_t kMostStepsOfData = 2000;  // Further rows would only make the page slow to write.
  const auto goesOn = [&](uint64_t steps) {
    return (!result.data || steps < kMostStepsOfData) &&
           (!stop || std::chrono::steady_clock::now() < deadline);
  };
  const page::Contents contents{title(), 0, textOf(module), &story};
  OutputFile file(path_);
  if (result.champion) {
    plan_.model().writePage(file, contents, module.genome, plan_.firstWorld(), goesOn);
  } else {
    page::writeSearchAlone(file, contents);
  }
  file.commit();
}

}  // namespace neurula
