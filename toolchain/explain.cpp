#include "toolchain/explain.hpp"

#include "report/embryo_report.hpp"
#include "report/run.hpp"
#include "runtime/world/inspection.hpp"
#include "toolchain/embryo/score.hpp"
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
  const Tissue& tissue = organism.habitat().tissue();
  for (const Snapshot::Cell& cell : snapshot.cells) {
    if (cell.type.is(ir::kNeuronTypes)) ++explanation.neuronsByType[cell.type];
    if (!cell.type.is({ir::Kind::SensorType, ir::Kind::RewardType})) continue;
    const std::vector<std::optional<uint32_t>> delays = delaysFrom(snapshot, cell.id);
    for (size_t actuator = tissue.sensors; actuator < tissue.sensors + tissue.actuators; ++actuator)
      explanation.delays.push_back({cell.type, snapshot.cells[actuator].type, delays[actuator]});
  }
}

Explanation describeLife(const Specimen& specimen, uint64_t seed, const Engine& engine) {
  Inspection inspection(specimen.module.genome, Venue(specimen.world), engine);
  WiringWatch watch;
  const Outcome outcome = inspection.live(seed, {std::array<Observer*, 1>{&watch}});
  const Organism& organism = inspection.organism();
  Explanation explanation{summarise(outcome, organism), outcome.scoredSteps > 0};
  describeGenes(inspection, explanation);
  describeNetwork(organism, explanation);
  explanation.remark = "No synapse was made.";
  if (const auto step = organism.lastWired())
    explanation.remark = fmt::format("Wiring ended at step {}.", *step);
  if (const auto overlap = watch.overlap()) explanation.remark = describe(*overlap);
  return explanation;
}

Explanation describeEmbryo(const Specimen& specimen, uint64_t seed, const Engine& engine) {
  const embryo::Inspection life(specimen.module.genome, specimen.embryo, seed, engine);
  Explanation explanation{.summary = summarise(life.outcome, *life.world),
                          .remark = describe(life.outcome.modularity)};
  for (const embryo::Inspection::Gene& gene : life.genes)
    explanation.genes.push_back({gene.cellsByType, gene.firstStep, gene.lastStep});
  for (uint32_t target = 0; target < life.network.targets(); ++target) {
    if (target < life.network.hidden) ++explanation.neuronsByType[life.target(target).type];
    for (uint32_t source = 0; source < life.network.sources(); ++source) {
      if (!life.network.has(source, target)) continue;
      Projection& projection = explanation.wiring[{life.source(source).type, life.target(target).type}];
      projection = {projection.synapses + 1, projection.totalWeight + 1};
    }
  }
  return explanation;
}

/// Lives variants of a genome in its world, and in those of its expectations.
class Examiner {
 public:
  Examiner(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader, Seeds seeds,
           const Engine& engine)
      : world_(specimen), seeds_(seeds), engine_(engine) {
    for (const Expectation& expectation : expectations)
      trials_
          .emplace_back(expectation,
                        loader.worldFor(specimen.worldFile, expectation.scenario, specimen.module.genome))
          .first.seeds = seeds.count;
  }

  Explanation::Performance examine(const ir::Genome& genome) const {
    Explanation::Performance mean;
    const auto add = [&](const auto& outcome) {
      mean.fitness += outcome.fitness;
      mean.neurons += outcome.neurons;
      mean.synapses += static_cast<double>(outcome.synapses);
    };
    Threads alone(1);
    if (world_.embryo) {
      score(std::array{EmbryoCandidate{genome, world_.embryo}}, seeds_, engine_, alone,
            [&](size_t /*candidate*/, uint64_t /*seed*/, const embryo::Outcome& outcome) {
              add(outcome);
              mean.epochs += outcome.learning.epochs;
            });
    } else {
      score(std::array{Candidate{genome, world_.world}}, seeds_, engine_, alone,
            [&](const std::vector<Score>& scores) {
              for (const Score& each : scores) add(each.outcome);
              return [] {};
            });
    }
    for (double* sum : {&mean.fitness, &mean.neurons, &mean.synapses, &mean.epochs})
      *sum /= static_cast<double>(seeds_.count);
    for (const auto& [expectation, world] : trials_)
      mean.meets.push_back(test(genome, world, expectation, seeds_.first, engine_, alone).holds());
    return mean;
  }

 private:
  const AnyWorld& world_;
  Seeds seeds_;
  const Engine& engine_;
  std::vector<std::pair<Expectation, AnyWorld>> trials_;
};

}  // namespace

Explanation explain(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader,
                    Seeds seeds, const Engine& engine, Threads& threads) {
  const ir::Genome& genome = specimen.module.genome;
  Explanation explanation = (specimen.embryo ? describeEmbryo : describeLife)(specimen, seeds.first, engine);
  const Examiner examiner(specimen, expectations, loader, seeds, engine);
  const size_t knockouts = std::min<size_t>(genome.size(), Explanation::kMostKnockouts);
  threads.forEach(knockouts + 1, [&](size_t index, size_t /*thread*/) {
    if (index == knockouts) explanation.whole = examiner.examine(genome);
    if (index < knockouts) explanation.genes[index].without = examiner.examine(without(genome, index));
  });
  return explanation;
}

}  // namespace neurula
