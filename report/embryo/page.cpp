#include "report/embryo/page.hpp"

#include "report/embryo/text.hpp"
#include "report/page/shell.hpp"
#include "support/text.hpp"

namespace neurula::page {
namespace {

constexpr std::string_view kScript =
// clang-format off
#include <embedded/embryo.js.inc>
#include <embedded/growth.js.inc>
#include <embedded/connectivity.js.inc>
#include <embedded/start_embryo.js.inc>
    // clang-format on
    ;

Json describeGenes(const embryo::Inspection& life, const GenomeText& genome) {
  Json list = Json::array();
  for (size_t index = 0; index < genome.genes.size(); ++index) {
    const embryo::Inspection::Gene& gene = life.genes[index];
    list.emplace_back(describeGene(genome.genes[index], gene.cells(), gene.firstStep,
                                   gene.lastStep))["track"] = gene.strongest;
  }
  return list;
}

Json describeNetwork(const embryo::Inspection& life) {
  const embryo::Network& network = life.network;
  Json json{{"sources", Json::array()}, {"targets", Json::array()}, {"links", Json::array()}};
  for (uint32_t target = 0; target < network.targets(); ++target)
    json["targets"].push_back(life.target(target).id);
  for (uint32_t source = 0; source < network.sources(); ++source) {
    json["sources"].push_back(life.source(source).id);
    std::string row;
    for (uint32_t target = 0; target < network.targets(); ++target)
      row += network.has(source, target) ? '1' : '0';
    json["links"].push_back(row);
  }
  return json;
}

/// Each array of outputs, with the share of the patterns that it gets right before training and after each
/// epoch.
Json describeArrays(const embryo::Inspection& life) {
  constexpr std::array kBuiltInNames{"what", "where"};
  const embryo::World& world = *life.world;
  Json arrays = Json::array();
  for (uint32_t array = 0; array < world.outputArrays.size(); ++array) {
    std::vector<double> curve;
    curve.reserve(life.curve.size());
    for (const std::vector<embryo::Learning>& epoch : life.curve)
      curve.push_back(1 - epoch[array].wrongPatterns / static_cast<double>(world.patterns.size()));
    const std::string type = spell(ir::Operand(ir::Kind::ActuatorType, array));
    arrays.push_back({{"type", type},
                      {"name", world.tableName.empty() ? kBuiltInNames.at(array) : type},
                      {"curve", curve}});
  }
  return arrays;
}

std::string describeStages(const embryo::Inspection& life) {
  std::string json = R"(,"stages":[)";
  for (const char* betweenStages = ""; const std::vector<embryo::Embryo::Cell>& stage : life.stages) {
    json.append(std::exchange(betweenStages, ",")) += '[';
    for (const char* between = ""; const auto& [id, lane, type, at, head, rate, range, isAlive] : stage)
      json += fmt::format(
          R"({}{{"id":{},"type":"{}","at":[{:.4g},{:.4g},{:.4g}],"head":[{:.4g},{:.4g},{:.4g}],"eta":{:.3g},"rng":{:.3g}}})",
          std::exchange(between, ","), id, spell(type), at.x, at.y, at.z, head.x, head.y, head.z, rate,
          range);
    json += ']';
  }
  return json + ']';
}

}  // namespace

void writePage(OutputFile& file, const Contents& contents, const embryo::Inspection& life) {
  const auto [epochs, first, other, several] = life.outcome.measures;
  Json about{{"summary", fmt::format("Seed {}: {}", contents.seed, summarise(life.outcome, *life.world))},
             {"modularity", {first, other, several}},
             {"genes", describeGenes(life, contents.genome)},
             {"network", describeNetwork(life)},
             {"arrays", describeArrays(life)}};
  writeShell(file, contents, std::move(about), describeStages(life), kScript);
}

}  // namespace neurula::page
