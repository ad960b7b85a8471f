#include "tests/support/agreement.hpp"

#include <gtest/gtest.h>

#include "compiler/ir/optimise.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/plain_organism.hpp"

namespace neurula::testing {
namespace {

/// Steps a plain organism beside a life, and keeps its state after each step.
struct PlainTwin final : Observer {
  explicit PlainTwin(PlainOrganism plain) : organism(std::move(plain)) {}

  void observe(const Step& step) override {
    organism.step(step.stimulus.inputs, std::exchange(reward, step.reward.value_or(0)));
    states.push_back(organism.snapshot());
  }

  PlainOrganism organism;
  float reward = 0;
  std::vector<Snapshot> states;
};

struct StateRecorder final : Observer {
  void observe(const Step& step) override { states.push_back(step.organism.snapshot()); }
  std::vector<Snapshot> states;
};

/// Blanks what `Observed::Behaviour` does not promise.
std::vector<Snapshot> behaviourOf(std::vector<Snapshot> states) {
  for (Snapshot& state : states) {
    for (Snapshot::Cell& cell : state.cells)
      cell.activation = cell.type.is(ir::kNeuronTypes) ? 0 : cell.activation;
    for (Synapses::Synapse& synapse : state.synapses) synapse.weight = 1;
  }
  return states;
}

}  // namespace

void expectAgreement(const ir::Genome& genome, const std::shared_ptr<const LatticeWorld>& world,
                     uint64_t seed) {
  SCOPED_TRACE(
      fmt::format("seed {}\n{}\n{}", seed, genome.size() < 100 ? print(genome) : "", toToml(*world)));
  PlainTwin twin(PlainOrganism(genome, world->tissue, seed));
  const LatticeExecutable asWritten(genome, *makeEngine(EngineKind::Interpreter), *world, 1);
  const Outcome expected = LatticeSimulator(world).live(asWritten, seed, {std::array<Observer*, 1>{&twin}});

  const Team backwards{3,
                       [](size_t count, const auto& work) {
                         while (count-- > 0) work(count);
                       },
                       ir::kBlockLanes};
  for (const ir::SimdLevel level : ir::kSimdLevels) {
    if (level > ir::hostSimdLevel()) continue;
    LatticeSimulator simulator(world, {},
                               level);  // Reused, so that one life's leavings would show in the next.
    const auto live = [&](const ir::Genome& variant, EngineKind engine) {
      StateRecorder recorder;
      const LatticeExecutable executable(variant, *makeEngine(engine, level), *world, 1);
      EXPECT_EQ(simulator.live(executable, seed, {std::array<Observer*, 1>{&recorder}}), expected);
      return std::move(recorder.states);
    };
    const EngineKind other = availableEngines().back();
    SCOPED_TRACE(nameOf(level));
    EXPECT_TRUE(live(genome, EngineKind::Interpreter) == twin.states);
    EXPECT_TRUE(behaviourOf(live(optimise(genome, ir::Observed::Behaviour), EngineKind::Interpreter)) ==
                behaviourOf(twin.states));
    EXPECT_TRUE(live(optimise(genome, ir::Observed::State), other) == twin.states);
    simulator.setTeam(&backwards);
    EXPECT_TRUE(live(genome, EngineKind::Interpreter) == twin.states) << "in a team";
  }

  const ir::Facts facts(genome);
  for (uint32_t gene = 0; gene < genome.size(); ++gene)
    EXPECT_FALSE(facts.expressedIn(gene) == 0 && twin.organism.hasExpressed(gene))
        << "gene " << gene + 1 << " is not dead";
}

}  // namespace neurula::testing
