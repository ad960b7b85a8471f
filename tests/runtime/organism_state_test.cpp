// A life that is stopped and revived must go on as if nothing had happened.
#include <gtest/gtest.h>

#include <set>

#include "compiler/ir/optimise.hpp"
#include "runtime/lattice_life/inspection.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

void expectSeamless(const ir::Genome& genome, const std::shared_ptr<const LatticeWorld>& world, uint64_t seed,
                    uint64_t pause) {
  SCOPED_TRACE(fmt::format("seed {}, paused at {}\n{}\n{}", seed, pause, print(genome), toToml(*world)));
  const auto engine = makeEngine(EngineKind::Interpreter);
  const LatticeExecutable executable(optimise(genome, ir::Observed::State), *engine, *world, 1);
  LatticeSimulator simulator(world);
  const Outcome expected = simulator.live(executable, seed);
  const Snapshot end = simulator.organism().snapshot();

  const auto shorter = std::make_shared<LatticeWorld>(*world);
  shorter->steps = pause;
  Inspection firstPart(genome, shorter, *engine);
  TaskPosition position;
  firstPart.live(seed, {.position = &position});
  const OrganismState state = firstPart.organism().state();

  TaskPosition copy = position;
  EXPECT_EQ(simulator.live(executable, seed, {.position = &copy}, &state), expected);
  EXPECT_TRUE(isSameState(simulator.organism().snapshot(), end));
  Inspection secondPart(genome, world, *engine);
  EXPECT_EQ(secondPart.live(seed, {.position = &position}, &state), expected);
  EXPECT_TRUE(isSameState(secondPart.organism().snapshot(), end));
}

TEST(OrganismState, CarriesARandomLifeOn) {
  Random random = randomFor(5);
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
    const auto mortality = [&] { return random.chance(0.3) ? Mortality::Mortal : Mortality::Immortal; };
    const auto world = std::make_shared<LatticeWorld>(*randomWorld(random, mortality()));
    if (trial % 4 == 0) world->tissue.adultAt = random.below(30);
    const ir::Genome genome = randomGenome(random, 30, mortality(), Notation::Full);
    expectSeamless(genome, world, trial, random.below(world->steps + 1));
  }
}

TEST(OrganismState, CarriesAClosedLoopOn) {
  const ir::Genome genome = genomeOf("NOC -> GDR[spt3] GRA[apt0]\nADD[eNT] -> EXT");
  const auto world = worldOf("task.name = 'cart-pole'");
  for (const uint64_t pause : {30, 61, 62, 63, 100}) expectSeamless(genome, world, 1, pause);
}

TEST(OrganismState, CarriesRewardsAndNoiseOn) {
  const ir::Genome genome = genomeOf(R"(
    NOC -> GDR[spt0] GDR[rpt] GRA[apt0]
    ADD[@spt0] -> EXT[0.5]
    ADD[@rpt] MUL[0.1] -> PRD[ep0]
    ADD[ep0] -> EXT
  )");
  for (const char* task : {"name = 'bandit'", "name = 'bandit', episodes = 2", "name = 'latch'"}) {
    const auto world =
        worldOf(fmt::format("chemistry.reward_sensor = true\ntask = {{noise = 0.2, {}}}", task));
    for (const uint64_t pause : {30, 90, 91, 92, 150, 151, 152}) expectSeamless(genome, world, 1, pause);
  }
}

TEST(OrganismState, CarriesAnAdultToItsTrials) {
  const ir::Genome genome =
      genomeOf("NOC -> GDR[spt3] GRA[apt0]\nADD[eNT] -> EXT PRD[ep0]\nADD[ep0] -> INH[0.01]");
  const auto world = worldOf("task = {name = 'cart-pole', episodes = 3}");
  for (const uint64_t pause : {30, 60, 100, 4000}) expectSeamless(genome, world, 1, pause);
}

TEST(OrganismState, IsTheSameInACircuitAsInTheTissue) {
  const auto world = worldOf("tissue = {sensors = 1, actuators = 1, adult_at = 30}");
  const LatticeExecutable executable(genomeOf("NOC -> GDR[spt0] GRA[apt0]\nADD[eNT] -> PRD[ep0] PRD[ip0] "
                                              "MOD-[eNT]\nADD[ep0] MUL[ip0] MUL[cpt] -> EXT"),
                                     *makeEngine(EngineKind::Interpreter), *world, 1);
  const auto stateAfterLife = [&](bool compiles) {
    Organism organism(sharedContext(world->tissue, 60));
    organism.startLife(executable.program(), executable.kernel(), 0);
    while (organism.age() < 60) {
      if (compiles && organism.age() == 40) organism.compile();
      organism.step(std::array{0.01F * static_cast<float>(organism.age() % 7)}, 0);
    }
    EXPECT_EQ(organism.isCompiled(), compiles);
    return organism.state();
  };
  const OrganismState actual = stateAfterLife(true);
  const OrganismState expected = stateAfterLife(false);
  EXPECT_TRUE(isSameState(actual.snapshot, expected.snapshot));
  for (const auto list : {&OrganismState::proteins, &OrganismState::weights, &OrganismState::fields}) {
    ASSERT_FALSE((expected.*list).empty());
    for (size_t index = 0; index < (expected.*list).size(); ++index)
      EXPECT_EQ((actual.*list).at(index).values, (expected.*list)[index].values)
          << spell((expected.*list)[index].substrate);
  }
}

/// Checks after each step that the genes' records agree with their values in every neuron so far.
struct FiringChecker final : Observer {
  explicit FiringChecker(const GeneActivity& checked) : activity(checked), cells(checked.records().size()) {}

  void observe(const Step& step) override {
    for (uint32_t gene = 0; gene < cells.size(); ++gene) {
      float strongest = 0;
      for (const Snapshot::Cell& cell : step.organism.snapshot().cells) {
        const float value = activity.value(gene, cell.id).value_or(0);
        strongest = std::max(strongest, value);
        if (value > 0) cells[gene].insert(cell.id);
      }
      EXPECT_EQ(activity.records()[gene].cells, cells[gene].size())
          << "gene " << gene << ", step " << step.number;
      EXPECT_EQ(activity.records()[gene].strongest, strongest) << "gene " << gene << ", step " << step.number;
    }
  }
  bool hasSeenEnough() const override { return ::testing::Test::HasFailure(); }

  const GeneActivity& activity;
  std::vector<std::set<CellId>> cells;
};

TEST(GeneActivity, CountsTheCellsInWhichEachGeneHasFired) {
  for (uint64_t trial = 0; trial < 30 && !HasFailure(); ++trial) {
    Random random = randomFor(trial);
    const ir::Genome genome = randomGenome(random, 10);
    SCOPED_TRACE(print(genome));
    Inspection inspection(genome, randomWorld(random), *makeEngine(EngineKind::Interpreter));
    FiringChecker checker(inspection.activity());
    inspection.live(trial, {std::array<Observer*, 1>{&checker}});
  }
}

TEST(GeneActivity, KnowsWhichGeneGaveBirthToACell) {
  const ir::Genome genome = genomeOf(R"(
    NOC -> PRD[ip0]
    SUP[acpt1] -> SPL[acpt0]
    SUP[cpt] NNY[ip0] -> SPL[acpt0]
    SUP[cpt] NNY[ip0] -> SPL[acpt0]
  )");
  Inspection inspection(genome, worldOf(""), *makeEngine(EngineKind::Interpreter));
  ASSERT_EQ(inspection.live(0, {}).neurons, 3);
  EXPECT_FALSE(inspection.activity().birthOf(0));
  EXPECT_EQ(inspection.activity().birthOf(1).value().gene, 2);
  EXPECT_EQ(inspection.activity().birthOf(2).value().gene, 3);
}

}  // namespace
}  // namespace neurula::testing
