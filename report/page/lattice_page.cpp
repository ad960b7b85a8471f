#include "report/page/lattice_page.hpp"

#include "report/page/shell.hpp"
#include "report/run.hpp"
#include "support/text.hpp"

namespace neurula::page {
namespace {

constexpr std::string_view kScript =
// clang-format off
#include <embedded/lattice.js.inc>
#include <embedded/tissue.js.inc>
#include <embedded/network.js.inc>
#include <embedded/cell.js.inc>
#include <embedded/tracks.js.inc>
#include <embedded/player.js.inc>
    // clang-format on
    ;

const char* roleOf(ir::Operand substrate) {
  if (substrate.is(ir::kNeuronTypes)) return "neuron";
  if (substrate.is(ir::Kind::ActuatorType)) return "actuator";
  return substrate.is(ir::kCellTypes) ? "sensor" : "level";
}

Json describeSubstrates(const Inspection& inspection, const GenomeText& genome) {
  const LatticeWorld& world = inspection.world();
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
    const GeneActivity::Record& record = recording.inspection().activity().records()[index];
    list.push_back(describeGene(genome.genes[index], record.cells, record.firstStep, record.lastStep));
  }
  return list;
}

Json describeEvents(const Recording& recording) {
  constexpr size_t kMost = 200;
  const LatticeWorld& world = recording.inspection().world();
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
  if (const auto overlap = recording.wiring().lateWiring()) notes.push_back(describe(*overlap));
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

}  // namespace

void writePage(OutputFile& file, const Contents& contents, const Outcome& outcome, Recording& recording) {
  Inspection& inspection = recording.inspection();
  const Size size = inspection.world().tissue.size;
  Json about{{"summary", fmt::format("{}x{}, seed {}: {}", size.width, size.height, contents.seed,
                                     summarise(outcome, inspection.organism()))},
             {"notes", listNotes(recording)},
             {"width", size.width},
             {"height", size.height},
             {"cellStride", recording.sampling().cellStride},
             {"heatStride", recording.sampling().heatStride},
             {"substrates", describeSubstrates(inspection, contents.genome)},
             {"genes", describeGenes(recording, contents.genome)},
             {"events", describeEvents(recording)}};
  openPage(file, contents, std::move(about));
  file.write(",");
  recording.write(file);
  closePage(file, kScript);
}

}  // namespace neurula::page
