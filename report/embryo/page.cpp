#include "report/embryo/page.hpp"

#include "report/embryo/text.hpp"
#include "report/page/shell.hpp"
#include "support/text.hpp"

namespace neurula::page {
namespace {

constexpr std::string_view kScript =
#include <embedded/embryo.js.inc>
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

Json describeCurves(const embryo::Inspection& life) {
  Json curves(life.world->outputArrays.size(), Json::array());
  for (const std::vector<embryo::Learning>& epoch : life.curve)
    for (size_t array = 0; array < epoch.size(); ++array)
      curves[array].push_back(1 -
                              epoch[array].wrongPatterns / static_cast<double>(life.world->patterns.size()));
  return curves;
}

}  // namespace

void writePage(OutputFile& file, const Contents& contents, const embryo::Inspection& life) {
  openPage(file, contents,
           {{"summary", fmt::format("Seed {}: {}; {}", contents.seed, summarise(life.outcome, *life.world),
                                    describeModularity(life.outcome))},
            {"genes", describeGenes(life, contents.genome)},
            {"network", describeNetwork(life)},
            {"curves", describeCurves(life)}});
  file.write(R"(,"stages":[)");
  for (const char* betweenStages = ""; const std::vector<embryo::Embryo::Cell>& stage : life.stages) {
    file.print("{}[", std::exchange(betweenStages, ",\n"));
    for (const char* between = ""; const auto& [id, lane, type, at, head, rate, range, isAlive] : stage)
      file.print(
          R"({}{{"id":{},"type":"{}","at":[{:.4g},{:.4g},{:.4g}],"head":[{:.4g},{:.4g},{:.4g}],"eta":{:.3g},"rng":{:.3g}}})",
          std::exchange(between, ","), id, spell(type), at.x, at.y, at.z, head.x, head.y, head.z, rate,
          range);
    file.write("]");
  }
  file.write("]");
  closePage(file, kScript);
}

}  // namespace neurula::page
