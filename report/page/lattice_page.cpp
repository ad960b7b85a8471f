#include "report/page/lattice_page.hpp"

#include "report/page/responses.hpp"
#include "report/page/shell.hpp"
#include "report/run.hpp"
#include "support/text.hpp"

namespace neurula::page {
namespace {

constexpr std::string_view kScript =
// clang-format off
#include <embedded/life.js.inc>
#include <embedded/heat.js.inc>
#include <embedded/tissue_drawing.js.inc>
#include <embedded/tissue.js.inc>
#include <embedded/graph.js.inc>
#include <embedded/network.js.inc>
#include <embedded/cell.js.inc>
#include <embedded/history.js.inc>
#include <embedded/signals.js.inc>
#include <embedded/scenes.js.inc>
#include <embedded/task.js.inc>
#include <embedded/pattern.js.inc>
#include <embedded/start.js.inc>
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

Json describePorts(std::span<const std::string> names) {
  Json list = Json::array();
  for (const std::string& name : names | std::views::take(Sampling::kMostPorts))
    list.push_back(shortened(name));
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

/// By the spelling of each type of neuron. It is empty where the genome is too large to work them out
/// quickly.
Json describeResponses(const Inspection& inspection, const ir::Genome& genome) {
  constexpr size_t kMostWork = 300'000;
  const auto isNeuron = [](ir::Operand substrate) { return substrate.is(ir::kNeuronTypes); };
  Json responses = Json::object();
  if (std::ranges::count_if(inspection.substrates(), isNeuron) * genome.items().size() > kMostWork)
    return responses;
  for (const ir::Operand type : inspection.substrates() | std::views::filter(isNeuron)) {
    const auto [gains, made] = responseOf(genome, type);
    Json& response = responses[spell(type)] = {{"gains", Json::object()}, {"makes", Json::array()}};
    for (const auto& [signal, gain] : gains) response["gains"][spell(signal)] = gain ? Json(*gain) : Json();
    for (const ir::Operand protein : made) response["makes"].push_back(spell(protein));
  }
  return responses;
}

Json describePhases(const Recording& recording) {
  constexpr size_t kMost = 200;
  Json list = Json::array();
  for (const PhasedTask::Span& phase : recording.inspection().world().phases() | std::views::take(kMost))
    list.push_back({{"step", recording.taskStart() + phase.firstStep}, {"name", shortened(phase.name)}});
  return list;
}

Json describeInjuries(const Recording& recording) {
  Json list = Json::array();
  for (const auto& [step, neurons, cells] : recording.injuries().losses()) {
    Json& loss = list.emplace_back(Json{{"step", step}, {"neurons", neurons}, {"cells", Json::array()}});
    for (const Snapshot::Cell& cell : cells)
      loss["cells"].push_back({{"id", cell.id},
                               {"x", cell.position.x},
                               {"y", cell.position.y},
                               {"type", indexOfSubstrate(recording.inspection(), cell.type)}});
  }
  return list;
}

Json listNotes(const Recording& recording) {
  const Inspection& inspection = recording.inspection();
  const Tissue& tissue = inspection.world().tissue;
  Json notes = Json::array();
  if (const auto overlap = recording.wiring().lateWiring()) notes.push_back(describe(*overlap));
  const auto noteCut = [&](size_t shown, size_t all, std::string_view noun) {
    if (shown < all)
      notes.push_back(fmt::format("Only the first {} of {} have charts.", shown, counted(all, noun)));
  };
  noteCut(recording.sampling().genes, inspection.activity().records().size(), "gene");
  noteCut(recording.sampling().heatMaps, inspection.substrates().size(), "substrate");
  noteCut(Sampling::kMostPorts, tissue.sensors, "sensor");
  noteCut(Sampling::kMostPorts, tissue.actuators, "actuator");
  return notes;
}

}  // namespace

void writePage(OutputFile& file, const Contents& contents, const ir::Genome& genome, const Outcome& outcome,
               Recording& recording) {
  Inspection& inspection = recording.inspection();
  const Size size = inspection.world().tissue.size;
  const std::string scenario =
      contents.scenario.empty() ? "" : fmt::format("Scenario \"{}\", ", shortened(contents.scenario));
  Json about{{"summary", fmt::format("{}{}x{}, seed {}: {}", scenario, size.width, size.height, contents.seed,
                                     summarise(outcome, inspection.organism()))},
             {"notes", listNotes(recording)},
             {"width", size.width},
             {"height", size.height},
             {"cellStride", recording.sampling().cellStride},
             {"heatStride", recording.sampling().heatStride},
             {"substrates", describeSubstrates(inspection, contents.genome)},
             {"sensors", describePorts(inspection.world().sensorNames)},
             {"actuators", describePorts(inspection.world().actuatorNames)},
             {"genes", describeGenes(recording, contents.genome)},
             {"responses", describeResponses(inspection, genome)},
             {"task", recording.episodes().task()},
             {"phases", describePhases(recording)},
             {"injuries", describeInjuries(recording)}};
  if (const PatternTask* pattern = inspection.world().pattern()) about["pattern"] = pattern->symbols();
  writeShell(file, contents, std::move(about), ',' + recording.toJson(), kScript);
}

}  // namespace neurula::page
