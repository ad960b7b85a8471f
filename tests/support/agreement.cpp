#include "tests/support/agreement.hpp"

#include <fmt/format.h>

#include "compiler/ir/optimise.hpp"
#include "runtime/lattice_life/simulator.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/plain_organism.hpp"

namespace neurula::testing {
namespace {

/// Steps a plain organism beside a life, and keeps what went into each step and the state after it.
struct PlainTwin final : Observer {
  struct Record {
    std::vector<float> inputs;
    float reward;
    Snapshot state;
  };

  explicit PlainTwin(PlainOrganism plain) : organism(std::move(plain)) {}

  void observe(const Step& step) override {
    organism.step(step.stimulus.inputs, reward);
    records.push_back(
        {{step.stimulus.inputs.begin(), step.stimulus.inputs.end()}, reward, organism.snapshot()});
    reward = step.reward.value_or(0);
  }

  PlainOrganism organism;
  float reward = 0;
  std::vector<Record> records;
};

/// Blanks what is not `observed`.
Snapshot observedPart(Snapshot state, ir::Observed observed) {
  if (observed == ir::Observed::State) return state;
  for (Snapshot::Cell& cell : state.cells)
    cell.activation = cell.type.is(ir::kNeuronTypes) ? 0 : cell.activation;
  for (Synapses::Synapse& synapse : state.synapses) synapse.weight = 1;
  return state;
}

/// One way to live a genome.
struct Variant {
  const char* name;
  std::optional<ir::Observed> optimisedFor;
  EngineKind engine = EngineKind::Interpreter;
  bool hasTeam = false;
  bool becomesCircuit = false;  ///< Whether it is asked to, every few steps, until it can.
};

/// Lives the twin's life again, and stops at the first step that differs.
::testing::AssertionResult followsTwin(Organism& organism, const LatticeExecutable& executable, uint64_t seed,
                                       const Variant& variant, const PlainTwin& twin) {
  constexpr size_t kStepsBetweenAttempts = 5;
  static const Team backwards{3,
                              [](size_t count, const auto& work) {
                                while (count-- > 0) work(count);
                              },
                              ir::kBlockLanes};
  const ir::Observed observed = variant.optimisedFor.value_or(ir::Observed::State);
  organism.setTeam(variant.hasTeam ? &backwards : nullptr);
  organism.setCompilation({executable.circuits(), observed});
  organism.startLife(executable.program(), executable.kernel(), seed);
  for (size_t step = 0; step < twin.records.size(); ++step) {
    if (variant.becomesCircuit && !organism.isCompiled() && step % kStepsBetweenAttempts == 0)
      organism.compile();
    const auto& [inputs, reward, state] = twin.records[step];
    organism.step(inputs, reward);
    if (auto result = isSameState(observedPart(organism.snapshot(), observed), observedPart(state, observed));
        !result)
      return result << " after step " << step << (organism.isCompiled() ? ", in a circuit" : "");
  }
  return ::testing::AssertionSuccess();
}

template <class... Parts>
::testing::AssertionResult failure(fmt::format_string<Parts...> format, Parts&&... parts) {
  return ::testing::AssertionFailure() << fmt::format(format, std::forward<Parts>(parts)...);
}

}  // namespace

::testing::AssertionResult isSameState(const Snapshot& actual, const Snapshot& expected) {
  const auto [cell, wanted] = std::ranges::mismatch(actual.cells, expected.cells);
  if (cell != actual.cells.end() && wanted != expected.cells.end()) {
    if (cell->id != wanted->id)
      return failure("cell {} stands in the list in place of cell {}", cell->id, wanted->id);
    if (cell->type != wanted->type)
      return failure("cell {} has the type {}, not {}", cell->id, spell(cell->type), spell(wanted->type));
    if (cell->position != wanted->position)
      return failure("cell {} has the position ({}, {}), not ({}, {})", cell->id, cell->position.x,
                     cell->position.y, wanted->position.x, wanted->position.y);
    return failure("cell {} has the activation {}, not {}", cell->id, cell->activation, wanted->activation);
  }
  if (cell != actual.cells.end()) return failure("cell {} should not be there", cell->id);
  if (wanted != expected.cells.end()) return failure("cell {} is missing", wanted->id);

  const auto [synapse, other] = std::ranges::mismatch(actual.synapses, expected.synapses);
  const auto order = [](const Synapses::Synapse& each) { return std::pair(each.to, each.from); };
  if (other != expected.synapses.end() &&
      (synapse == actual.synapses.end() || order(*other) < order(*synapse)))
    return failure("the synapse from cell {} to cell {} is missing", other->from, other->to);
  if (synapse == actual.synapses.end()) return ::testing::AssertionSuccess();
  if (other == expected.synapses.end() || order(*synapse) < order(*other))
    return failure("the synapse from cell {} to cell {} should not be there", synapse->from, synapse->to);
  return failure("the synapse from cell {} to cell {} has the weight {}, not {}", synapse->from, synapse->to,
                 synapse->weight, other->weight);
}

void expectAgreement(const ir::Genome& genome, const std::shared_ptr<const LatticeWorld>& world,
                     uint64_t seed) {
  SCOPED_TRACE(
      fmt::format("seed {}\n{}\n{}", seed, genome.size() < 100 ? print(genome) : "", world->toToml("")));
  PlainTwin twin(PlainOrganism(genome, world->tissue, seed));
  const LatticeExecutable asWritten(genome, *makeEngine(EngineKind::Interpreter), *world, 1);
  LatticeSimulator(world).live(asWritten, seed, {std::array<Observer*, 1>{&twin}});

  using enum ir::Observed;
  const std::vector<Variant> variants{
      {"as written"},
      {"optimised for behaviour", Behaviour},
      {"optimised for state, in the other engine", State, availableEngines().back()},
      {.name = "in a team", .hasTeam = true},
      {.name = "as a circuit", .becomesCircuit = true},
      {.name = "as a pruned circuit", .optimisedFor = Behaviour, .becomesCircuit = true}};
  for (const ir::SimdLevel level : ir::kSimdLevels) {
    if (level > ir::hostSimdLevel()) continue;
    // It is reused, so that anything which one life left behind would show in the next.
    Organism organism(sharedContext(world->tissue, world->steps, level));
    for (const Variant& variant : variants) {
      const LatticeExecutable executable(
          variant.optimisedFor ? optimise(genome, *variant.optimisedFor) : genome,
          *makeEngine(variant.engine, level), *world, 1);
      EXPECT_TRUE(followsTwin(organism, executable, seed, variant, twin))
          << variant.name << ", at " << nameOf(level);
    }
  }

  const ir::Facts facts(genome);
  for (uint32_t gene = 0; gene < genome.size(); ++gene)
    EXPECT_FALSE(facts.expressedIn(gene) == 0 && twin.organism.hasExpressed(gene))
        << "gene " << gene + 1 << " is not dead";
}

}  // namespace neurula::testing
