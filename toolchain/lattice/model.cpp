#include "toolchain/lattice/model.hpp"

#include <algorithm>
#include <map>

#include "evolve/lattice/lattice_search.hpp"
#include "report/page/lattice_page.hpp"
#include "report/run.hpp"
#include "runtime/lattice/wiring.hpp"
#include "support/text.hpp"
#include "toolchain/lattice/recovery.hpp"
#include "toolchain/lattice/run.hpp"

namespace neurula {
namespace {

struct StepLimiter final : Observer {
  explicit StepLimiter(const StepLimit& limit) : goesOn(limit) {}

  void observe(const Step& step) override { hasStopped = !goesOn(step.number + 1); }
  bool hasSeenEnough() const override { return hasStopped; }

  const StepLimit& goesOn;
  bool hasStopped = false;
};

std::string headlineOf(const Outcome& outcome, bool isCutShort) {
  return fmt::format("{}, {} and {} after {}{}",
                     outcome.scoredSteps == 0 ? "no fitness (no step is scored)"
                                              : fmt::format("fitness {:.4f}", outcome.fitness),
                     counted(outcome.neurons, "neuron"), counted(outcome.synapses, "synapse"),
                     counted(outcome.steps, "step"), isCutShort ? " of a longer life" : "");
}

void describeGenes(Inspection& inspection, LifeDescription& life) {
  for (const GeneActivity::Record& record : inspection.activity().records()) {
    LifeDescription::Gene& gene =
        life.genes.emplace_back(LifeDescription::Gene{{}, record.firstStep, record.lastStep});
    for (CellId id = 0; id < std::ssize(record.firedIn); ++id)
      if (record.firedIn[id]) ++gene.cellsByType[inspection.organism().typeOf(id)];
  }
}

void describeNetwork(const Snapshot& snapshot, const Tissue& tissue, LifeDescription& life) {
  for (const auto& [ends, projection] : wiringByType(snapshot))
    life.wiring.push_back({ends.first, ends.second, projection.synapses,
                           projection.totalWeight / static_cast<double>(projection.synapses)});
  // Between two arrays, the delay is that of the slowest pair of their cells that a path joins.
  std::map<std::pair<ir::Operand, ir::Operand>, std::optional<uint32_t>> slowest;
  for (const Snapshot::Cell& cell : snapshot.cells) {
    if (cell.type.is(ir::kNeuronTypes)) ++life.neuronsByType[cell.type];
    if (!cell.type.is({ir::Kind::SensorType, ir::Kind::RewardType})) continue;
    const std::vector<std::optional<uint32_t>> delays = delaysFrom(snapshot, cell.id);
    for (size_t actuator = tissue.sensors; actuator < tissue.sensors + tissue.actuators; ++actuator) {
      std::optional<uint32_t>& delay = slowest[{cell.type, snapshot.cells[actuator].type}];
      delay = std::max(delay, delays[actuator]);
    }
  }
  for (const auto& [ends, delay] : slowest) life.delays.push_back({ends.first, ends.second, delay});
}

class LatticeModel final : public Model {
 public:
  ir::Model id() const override { return ir::Model::Lattice; }
  std::vector<std::string> settingNames() const override { return Chemistry::table().names(); }

  std::shared_ptr<const World> resolve(const Setup& setup, ir::Periphery named) const override {
    return std::make_shared<LatticeWorld>(resolveLattice(setup, named));
  }

  std::vector<Assignment> partsOf(const World& any) const override {
    const LatticeWorld& world = *asLattice(any);
    std::string task = "data";  // A data set's rows are too many to be stored both here and in the world.
    if (!world.data) task = world.task ? world.task->toToml() : "";
    std::vector<Assignment> parts = Chemistry::table().valuesOf(world.tissue.chemistry);
    parts.insert(parts.end(),
                 {{"size", fmt::format("{}x{}", world.tissue.size.width, world.tissue.size.height)},
                  {"task_steps", fmt::to_string(world.steps)},
                  {"task", task},
                  {"injuries", toToml(world.tissue.injuries)}});
    return parts;
  }

  void run(const Specimen& specimen, const RunRequest& request) const override {
    runLattice(specimen, request);
  }

  LifeDescription describeLife(const ir::Genome& genome, const World& world, uint64_t seed,
                               const Engine& engine, const StepLimit& goesOn) const override {
    Inspection inspection(genome, asLattice(world), engine);
    WiringWatch watch;
    StepLimiter limiter(goesOn);
    const Outcome outcome = inspection.live(seed, {std::array<Observer*, 2>{&watch, &limiter}});
    const Organism& organism = inspection.organism();

    const bool isCutShort = limiter.hasStopped && outcome.steps < inspection.world().steps;
    LifeDescription life{.headline = headlineOf(outcome, isCutShort),
                         .summary = summarise(outcome, organism),
                         .remark = "No synapse was made."};
    if (const auto step = organism.lastWired()) life.remark = fmt::format("Wiring ended at step {}.", *step);
    if (const auto late = watch.lateWiring()) life.remark = describe(*late);
    if (organism.neuronsInjured() > 0 && !isCutShort)
      life.recovery = describeRecovery(genome, inspection, seed, outcome, engine);
    describeGenes(inspection, life);
    describeNetwork(organism.snapshot(), inspection.world().tissue, life);
    return life;
  }

  bool isQuickToDescribe(const ir::Genome& genome, const World& world) const override {
    constexpr uint64_t kMostWorkInStep = 50'000'000;  // Items times sites, which bounds its time and memory.
    constexpr uint64_t kItemsForTissueItself = 100;
    return asLattice(world)->tissue.size.sites() * (genome.items().size() + kItemsForTissueItself) <=
           kMostWorkInStep;
  }

  void writePage(OutputFile& file, const page::Contents& contents, const ir::Genome& genome,
                 const World& world, const StepLimit& goesOn) const override {
    Inspection inspection(genome, asLattice(world), *makeEngine(EngineKind::Interpreter));
    page::Recording recording(inspection, contents.seed);
    StepLimiter limiter(goesOn);
    const Outcome outcome = inspection.live(contents.seed, {std::array<Observer*, 2>{&recording, &limiter}});
    page::writePage(file, contents, genome, outcome, recording);
  }

  std::span<const evolve::Method> methods() const override { return evolve::latticeMethods(); }
};

}  // namespace

const Model& latticeModel() {
  static const LatticeModel model;
  return model;
}

}  // namespace neurula
