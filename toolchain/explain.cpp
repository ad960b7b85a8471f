#include "toolchain/explain.hpp"

#include "compiler/ir/optimise.hpp"
#include "report/run.hpp"
#include "runtime/world/inspection.hpp"
#include "toolchain/test.hpp"

namespace neurula {
namespace {

void describeGenes(Inspection& inspection, Explanation& explanation) {
  for (const GeneActivity::Record& record : inspection.activity().records()) {
    Explanation::Gene& gene =
        explanation.genes.emplace_back(Explanation::Gene{{}, record.firstStep, record.lastStep});
    for (CellId id = 0; id < std::ssize(record.firedIn); ++id)
      if (record.firedIn[id]) ++gene.cellsByType[inspection.organism().typeOf(id)];
  }
}

void describeNetwork(const Organism& organism, Explanation& explanation) {
  const Snapshot snapshot = organism.snapshot();
  explanation.wiring = wiringByType(snapshot);
  explanation.lastWired = organism.lastWired();
  const Tissue& tissue = organism.habitat().tissue();
  for (const Snapshot::Cell& cell : snapshot.cells) {
    if (cell.type.is(ir::kNeuronTypes)) ++explanation.neuronsByType[cell.type];
    if (!cell.type.is({ir::Kind::SensorType, ir::Kind::RewardType})) continue;
    const std::vector<std::optional<uint32_t>> delays = delaysFrom(snapshot, cell.id);
    for (size_t actuator = tissue.sensors; actuator < tissue.sensors + tissue.actuators; ++actuator)
      explanation.delays.push_back({cell.type, snapshot.cells[actuator].type, delays[actuator]});
  }
}

/// Lives variants of a genome in its world, and in those of its expectations.
class Examiner {
 public:
  Examiner(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader, Seeds seeds,
           const Engine& engine)
      : venue_(specimen.world), seeds_(seeds), engine_(engine) {
    for (Expectation expectation : expectations) {
      expectation.seeds = seeds.count;
      Venue venue(
          loader.worldFor(specimen.worldFile, expectation.scenario, namedPeriphery(specimen.module.genome)));
      trials_.emplace_back(std::move(expectation), venue.world == venue_.world ? venue_ : std::move(venue));
    }
  }

  Explanation::Performance examine(const ir::Genome& genome) const {
    Explanation::Performance performance;
    const Executable executable(optimise(genome, ir::Observed::Behaviour), engine_, *venue_.world,
                                seeds_.count);
    Nursery nursery(venue_);
    for (uint64_t life = 0; life < seeds_.count; ++life) {
      const Outcome outcome = nursery.live(executable, seeds_.first + life);
      performance.fitness += outcome.fitness;
      performance.neurons += outcome.neurons;
      performance.synapses += static_cast<double>(outcome.synapses);
    }
    for (double* sum : {&performance.fitness, &performance.neurons, &performance.synapses})
      *sum /= static_cast<double>(seeds_.count);
    Threads alone(1);
    for (const auto& [expectation, venue] : trials_)
      performance.meets.push_back(test(genome, venue, expectation, seeds_.first, engine_, alone).holds());
    return performance;
  }

 private:
  Venue venue_;
  Seeds seeds_;
  const Engine& engine_;
  std::vector<std::pair<Expectation, Venue>> trials_;
};

}  // namespace

Explanation explain(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader,
                    Seeds seeds, const Engine& engine, Threads& threads) {
  const ir::Genome& genome = specimen.module.genome;
  Explanation explanation;
  Inspection inspection(genome, Venue(specimen.world), engine);
  WiringWatch watch;
  explanation.outcome = inspection.live(seeds.first, {std::array<Observer*, 1>{&watch}});
  explanation.summary = summarise(explanation.outcome, inspection.organism());
  explanation.overlap = watch.overlap();
  describeGenes(inspection, explanation);
  describeNetwork(inspection.organism(), explanation);

  const Examiner examiner(specimen, expectations, loader, seeds, engine);
  const size_t knockouts = std::min<size_t>(genome.size(), Explanation::kMostKnockouts);
  threads.forEach(knockouts + 1, [&](size_t index, size_t /*thread*/) {
    if (index == knockouts) explanation.whole = examiner.examine(genome);
    if (index < knockouts) explanation.genes[index].without = examiner.examine(without(genome, index));
  });
  return explanation;
}

}  // namespace neurula
