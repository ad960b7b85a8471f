#include <gtest/gtest.h>

#include <cmath>

#include "compiler/ir/optimise.hpp"
#include "evolve/breeding/breeder.hpp"
#include "evolve/lineage.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using namespace evolve;

/// A founder's descendant after some generations without selection.
ir::Genome drifted(const Breeder::Options& options, Random& random) {
  const ir::Periphery ports = options.periphery;
  Rows table{.sensors = ports.sensors, .actuators = ports.actuators, .steps = std::vector<uint32_t>(8, 1)};
  while (table.values.size() < table.size() * (ports.sensors + ports.actuators))
    table.values.push_back(random.chance(0.5) ? 1 : 0);
  Breeder breeder(options, random);
  ir::Genome genome = breeder.found().genome;
  for (int generation = 0; generation < 40; ++generation)
    genome =
        breeder.vary(genome, BodyPlan(genome, options.notation), Mistake{&table, random.below(table.size())})
            .genome;
  return genome;
}

TEST(Variation, KeepsToThePapersNotationWhereAsked) {
  Random random = randomFor(0);
  for (int trial = 0; trial < 200; ++trial) {
    const ir::Periphery periphery{random.below(9), random.between(1, 3), random.chance(0.5)};
    const ir::Genome genome = drifted(
        {.periphery = periphery, .idiomRate = 0.5F, .notation = evolve::Notation::Paper, .hasInjuries = true},
        random);
    ASSERT_EQ(genomeOf(print(genome)), genome);
    for (const ir::Item item : genome.items()) {
      ASSERT_TRUE(periphery.has(item.operand) && info(item.op).isInPaper &&
                  !item.operand.is({ir::Kind::Number, ir::Kind::Activation, ir::Kind::Receptor}))
          << spell(item);
    }
  }
}

TEST(Variation, StaysWellTypedInEveryKindOfWorld) {
  Random random = randomFor(5);
  for (int trial = 0; trial < 300; ++trial) {
    Breeder::Options options{.periphery = {random.below(9), random.between(1, 3), random.chance(0.5)},
                             .idiomRate = 0.7F,
                             .hasInjuries = true};
    options.periphery.isSegmented = options.periphery.isToBeFilled = trial % 3 == 1;
    if (trial % 3 == 2) {
      options.periphery = {.isToBeFilled = true};
      options.patternTypes = {ir::kStem, ir::Operand(ir::Kind::NeuronType, 3)};
    }
    const ir::Genome genome = drifted(options, random);
    ASSERT_EQ(genomeOf(print(genome)), genome) << print(genome);
    for (const ir::Item item : genome.items())
      ASSERT_TRUE(options.periphery.has(item.operand)) << spell(item);
  }
}

TEST(OperatorRecord, FavoursWhatSucceedsAndNeverDropsAnOperator) {
  OperatorRecord record;
  for (int child = 0; child < 900; ++child) {
    record.add(bitOf(Change::Guard), child % 5 == 0);
    record.add(bitOf(Change::Wire), false);
  }
  EXPECT_GT(record.factorOf(Change::Guard), 1.5);
  EXPECT_FLOAT_EQ(record.factorOf(Change::Wire), 1.0F / 3);
  EXPECT_EQ(record.factorOf(Change::Memory), 1);
}

TEST(Variation, StaysWellTypedInEveryModel) {
  Random random = randomFor(4);
  for (const ir::ModelTraits& traits : ir::kModels) {
    ir::Genome genome(traits.model);
    for (int generation = 0; generation < 300; ++generation) {
      const ir::Genome mutant = mutated(genome, {1, 2}, 5, random);
      genome = crossOver(mutant, mutated(mutant, {1, 2}, 5, random), 1, random).toGenome();
      ASSERT_EQ(genome.model(), traits.model);
      ASSERT_EQ(genomeOf(print(genome)), genome) << print(genome);
    }
    EXPECT_FALSE(genome.empty());
  }
}

TEST(Variation, PointMutationChangesTheOperationOrTheOperandButNeverBoth) {
  Random random = randomFor(1);
  const Palette palette({2, 1}, 3);
  std::array<int, 2> changed{};
  for (int trial = 0; trial < 2000; ++trial) {
    const ir::Item before = randomItem(random.chance(0.5), palette, random);
    ir::Item after = before;
    mutatePoint(after, palette, random);
    ASSERT_TRUE(after.op == before.op || after.operand == before.operand);
    changed[0] += after.op != before.op ? 1 : 0;
    changed[1] += after.operand != before.operand ? 1 : 0;
  }
  EXPECT_GT(std::min(changed[0], changed[1]), 500);
}

TEST(Variation, CrossoverCutsAboutOnceBetweenGenes) {
  Random random = randomFor(2);
  const auto repeated = [](const std::string& gene, int count) {
    return genomeOf(fmt::format("{}", fmt::join(std::vector(count, gene), "\n")));
  };
  const ir::Genome first = repeated("NOC -> EXT", 10);
  const ir::Genome second = repeated("NOC -> INH", 14);
  int cuts = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const EditableGenome child = crossOver(first, second, 1, random);
    ASSERT_EQ(child.genes.size(), child.genes.back().commands[0].op == ir::Op::Ext ? 10 : 14);
    for (size_t i = 1; i < child.genes.size(); ++i)
      cuts += child.genes[i].commands != child.genes[i - 1].commands ? 1 : 0;
  }
  EXPECT_NEAR(cuts, 2000, 150);
}

TEST(BodyPlan, KnowsWhichSignalsReachEachType) {
  const BodyPlan plan(Loader().load(projectRoot() / "stdlib-genomes/gates/fuzzy-or.genome").module.genome,
                      evolve::Notation::Paper);
  EXPECT_EQ(plan.types.size(), 3);
  EXPECT_EQ(plan.ageProtein, ir::Operand(ir::Kind::InternalProtein));
  EXPECT_EQ(plan.types[0].signals,
            (std::vector{ir::Operand(ir::Kind::Transmitter, 1), ir::Operand(ir::Kind::Transmitter, 2)}));
  EXPECT_EQ(plan.types[1].signals, std::vector{ir::kDefaultTransmitter});
}

TEST(SilentGenomes, GiveTheSameOutputsWhateverTheInputs) {
  Random random = randomFor(3);
  const auto outputs = [](const ir::Genome& genome, std::string_view inputs) {
    const auto world = worldOf(fmt::format(
        "chemistry.reward_sensor = true\ntask.schedule = \"steps,spt0,spt1,apt0,apt1\\n50,{},,\"", inputs));
    OutputRecorder recorder;
    LatticeSimulator(world).live(LatticeExecutable(genome, *makeEngine(EngineKind::Interpreter), *world, 1),
                                 0, {std::array<Observer*, 1>{&recorder}});
    return recorder.outputs;
  };
  int silent = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const ir::Genome genome = randomGenome(random, 60);
    if (canPassSignal(optimise(genome, ir::Observed::Behaviour))) continue;
    ++silent;
    ASSERT_EQ(outputs(genome, "0,0"), outputs(genome, "1,1")) << print(genome);
  }
  EXPECT_GT(silent, 50);
}

TEST(Lineage, ForgetsIdleLinksFirstAndCountsThem) {
  Lineage lineage;
  for (uint32_t step = 0; step < 1000; ++step)
    lineage.extend({.epoch = step, .fitness = std::floor(static_cast<float>(step) / 100)});
  uint32_t total = 0;
  uint32_t gains = 0;
  for (const Descent& link : lineage.links()) {
    total += 1 + link.omitted;
    gains += link.epoch % 100 == 0 ? 1 : 0;
  }
  EXPECT_LT(lineage.links().size(), 100);
  EXPECT_EQ(total, 1000);
  EXPECT_EQ(gains, 10);
}

}  // namespace
}  // namespace neurula::testing
