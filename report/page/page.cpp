#include "report/page/page.hpp"

#include <nlohmann/json.hpp>

#include "report/run.hpp"
#include "support/text.hpp"

namespace neurula::page {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kHead =
#include <embedded/head.html.inc>
    ;
constexpr std::string_view kStyle =
#include <embedded/style.css.inc>
    ;
constexpr std::string_view kScript =
// clang-format off
#include <embedded/common.js.inc>
#include <embedded/tissue.js.inc>
#include <embedded/network.js.inc>
#include <embedded/cell.js.inc>
#include <embedded/tracks.js.inc>
#include <embedded/search.js.inc>
#include <embedded/player.js.inc>
    // clang-format on
    ;

std::string shortened(std::string_view text) {
  constexpr size_t kLongest = 1200;
  return text.size() <= kLongest ? std::string(text)
                                 : fmt::format("…{}", text.substr(text.size() - kLongest));
}

const char* roleOf(ir::Operand substrate) {
  if (substrate.is(ir::kNeuronTypes)) return "neuron";
  if (substrate.is(ir::Kind::ActuatorType)) return "actuator";
  return substrate.is(ir::kCellTypes) ? "sensor" : "level";
}

Json describeSubstrates(const Inspection& inspection, const GenomeText& genome) {
  const World& world = inspection.world();
  Json list = Json::array();
  for (const ir::Operand substrate : inspection.substrates()) {
    const auto let = genome.lets.find(substrate);
    const std::string name = let != genome.lets.end() ? let->second : world.nameOf(substrate);
    list.push_back(
        {{"name", name.substr(0, 40)}, {"spelling", spell(substrate)}, {"role", roleOf(substrate)}});
  }
  return list;
}

Json describeGenes(const Recording& recording, const GenomeText& genome) {
  Json list = Json::array();
  for (uint32_t index = 0; index < recording.sampling().genes; ++index) {
    const auto& [name, formula, source] = genome.genes[index];
    const GeneActivity::Record& record = recording.inspection().activity().records()[index];
    list.push_back({{"name", shortened(name)},
                    {"formula", shortened(formula)},
                    {"source", shortened(source)},
                    {"cells", record.cells},
                    {"firstStep", record.firstStep},
                    {"lastStep", record.lastStep}});
  }
  return list;
}

Json describeEvents(const Recording& recording) {
  constexpr size_t kMost = 200;
  const World& world = recording.inspection().world();
  Json list = Json::array();
  for (const PhasedTask::Span& phase : world.phases() | std::views::take(kMost))
    list.push_back({{"step", recording.taskStart() + phase.firstStep},
                    {"name", shortened(phase.name)},
                    {"isInjury", false}});
  for (const Injury& injury : world.tissue.injuries | std::views::take(kMost))
    list.push_back({{"step", injury.step}, {"name", "injury"}, {"isInjury", true}});
  return list;
}

Json listNotes(const Recording& recording) {
  const Inspection& inspection = recording.inspection();
  const Tissue& tissue = inspection.world().tissue;
  Json notes = Json::array();
  if (const auto overlap = recording.wiring().overlap()) notes.push_back(describe(*overlap));
  const auto noteCut = [&](size_t shown, size_t all, std::string_view noun) {
    if (shown < all)
      notes.push_back(fmt::format("Only the first {} of {} are shown.", shown, counted(all, noun)));
  };
  noteCut(recording.sampling().genes, inspection.activity().records().size(), "gene");
  noteCut(recording.sampling().heatMaps, inspection.substrates().size(), "substrate");
  noteCut(Sampling::kMostPorts, tissue.sensors, "sensor");
  noteCut(Sampling::kMostPorts, tissue.actuators, "actuator");
  return notes;
}

Json describeSearch(const SearchStory& story) {
  constexpr size_t kMostRounds = 1500;
  Json search{{"ending", story.ending}, {"rounds", Json::array()}, {"lineage", Json::array()}};
  const size_t stride = story.rounds.size() / kMostRounds + 1;
  for (size_t index = 0; index < story.rounds.size(); ++index) {
    const auto& [lives, best, mean, diversity] = story.rounds[index];
    if (index < kMostRounds / 10 || index % stride == 0 || index + 1 == story.rounds.size())
      search["rounds"].push_back(
          {{"lives", lives}, {"best", best}, {"mean", mean}, {"diversity", diversity}});
  }
  for (const auto& [epoch, island, genes, omitted, fitness, changes] : story.lineage)
    search["lineage"].push_back({{"epoch", epoch},
                                 {"island", island},
                                 {"genes", genes},
                                 {"omittedBefore", omitted},
                                 {"fitness", fitness},
                                 {"changes", changes}});
  return search;
}

/// With no `<` in it, no text can end the element that it stands in.
void writeInert(OutputFile& file, const Json& json) {
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace))
    file.write(c == '<' ? "\\u003c" : std::string_view(&c, 1));
}

}  // namespace

void writePage(OutputFile& file, const Contents& contents, Recording& recording) {
  Inspection& inspection = recording.inspection();
  const Size size = inspection.world().tissue.size;
  Json about{{"title", contents.title},
             {"summary", fmt::format("{}x{}, seed {}: {}", size.width, size.height, contents.seed,
                                     summarise(contents.outcome, inspection.organism()))},
             {"notes", listNotes(recording)},
             {"width", size.width},
             {"height", size.height},
             {"cellStride", recording.sampling().cellStride},
             {"heatStride", recording.sampling().heatStride},
             {"substrates", describeSubstrates(inspection, contents.genome)},
             {"genes", describeGenes(recording, contents.genome)},
             {"events", describeEvents(recording)}};
  if (contents.search) about["search"] = describeSearch(*contents.search);

  file.print("{}<style>\n{}</style>\n", kHead, kStyle);
  file.write(R"(<script type="application/json" id="data">{"about":)");
  writeInert(file, about);
  file.write(",");
  recording.write(file);
  file.print("}}</script>\n<script>\n{}</script>\n", kScript);
}

}  // namespace neurula::page
