#include "report/page/search_json.hpp"

#include <array>
#include <chrono>

namespace neurula::page {
namespace {

/// The first rounds, in which most happens, and then evenly spaced ones up to the last.
Json describeRounds(const std::vector<SearchStory::Round>& rounds) {
  constexpr size_t kMostRounds = 1500;
  const size_t stride = rounds.size() / kMostRounds + 1;
  Json list = Json::array();
  for (size_t index = 0; index < rounds.size(); ++index) {
    const auto& [lives, score, best, mean, diversity] = rounds[index];
    if (index < kMostRounds / 10 || index % stride == 0 || index + 1 == rounds.size())
      list.push_back(
          {{"lives", lives}, {"score", score}, {"best", best}, {"mean", mean}, {"diversity", diversity}});
  }
  return list;
}

/// Whole lines from the start of a genome's text.
std::string startOf(const std::string& genome) {
  constexpr size_t kLongest = 30'000;
  return genome.size() <= kLongest
             ? genome
             : genome.substr(0, genome.rfind('\n', kLongest)) + "\n# The rest is not shown.\n";
}

Json describeElites(const SearchStory::Elites& elites) {
  const auto listOf = [](const std::vector<std::optional<double>>& numbers) {
    Json list = Json::array();
    for (const std::optional<double>& number : numbers) list.push_back(number ? Json(*number) : Json());
    return list;
  };
  Json json{{"isFront", elites.isFront}, {"measures", Json::array()}, {"rows", Json::array()}};
  for (const auto& [name, width] : elites.measures)
    json["measures"].push_back({{"name", shortened(name)}, {"width", width}});
  for (const SearchStory::Elite& elite : elites.rows)
    json["rows"].push_back({{"cells", listOf(elite.cells)},
                            {"values", listOf(elite.values)},
                            {"error", elite.error},
                            {"fitness", elite.fitness},
                            {"passed", elite.passed},
                            {"lives", elite.lives},
                            {"isFresh", elite.isFresh},
                            {"genome", elite.genome}});
  return json;
}

}  // namespace

Json describeSearch(const SearchStory& story) {
  constexpr std::array kStatuses{"running", "solved", "failed", "ended"};
  Json search{{"status", kStatuses.at(static_cast<size_t>(story.status))},
              {"verdict", story.verdict},
              {"ending", story.ending},
              {"command", story.recipe.command},
              {"files", story.recipe.files},
              {"settings", story.recipe.settings},
              {"unit", story.unit},
              {"lessIsBetter", story.lessIsBetter},
              {"rounds", describeRounds(story.rounds)},
              {"champions", Json::array()},
              {"genome", startOf(story.genome)},
              {"genes", story.genes},
              {"ancestors", Json::array()}};
  if (story.status == SearchStory::Status::Running)
    search["writtenAt"] = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
  if (story.quote) search["quote"] = {{"value", story.quote->value}, {"meaning", story.quote->meaning}};
  for (const auto& [lives, score, genome] : story.champions)
    search["champions"].push_back(
        {{"lives", lives}, {"score", score ? Json(*score) : Json()}, {"genome", startOf(genome)}});
  for (const auto& [epoch, island, genes, omitted, changes] : story.ancestors)
    search["ancestors"].push_back({{"epoch", epoch},
                                   {"island", island},
                                   {"genes", genes},
                                   {"omittedBefore", omitted},
                                   {"changes", changes}});
  if (story.holdout) {
    const auto& [target, classes, targets, predictions] = *story.holdout;
    search["holdout"] = {{"target", shortened(target)},
                         {"classes", Json::array()},
                         {"targets", targets},
                         {"predictions", predictions}};
    for (const std::string& name : classes) search["holdout"]["classes"].push_back(shortened(name));
  }
  if (story.elites) search["elites"] = describeElites(*story.elites);
  return search;
}

}  // namespace neurula::page
