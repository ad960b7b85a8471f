// Every engine, SIMD level and degree of optimisation must give the plain evaluator's bits.
#include <gtest/gtest.h>

#include "compiler/ir/optimise.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/plain_organism.hpp"
#include "tests/support/random_genomes.hpp"
#include "toolchain/measure/score.hpp"

namespace neurula::testing {
namespace {

class RandomGenomes : public ::testing::TestWithParam<uint64_t> {};

TEST_P(RandomGenomes, AgreeWithThePlainEvaluator) {
  Random random = randomFor(GetParam());
  for (int trial = 0; trial < 50 && !HasFailure(); ++trial) {
    const std::shared_ptr<const LatticeWorld> world = randomWorld(random);
    const uint64_t seed = uint64_t{random.word()} << 32 | trial;
    expectAgreement(randomGenome(random, 30, Mortality::Immortal, Notation::Full), world, seed);
  }
}

TEST_P(RandomGenomes, AgreeWithThePlainEvaluatorThroughInjuryDeathAndMovement) {
  Random random = randomFor(100 + GetParam());
  for (int trial = 0; trial < 40 && !HasFailure(); ++trial) {
    const std::shared_ptr<const LatticeWorld> world = randomWorld(random, Mortality::Mortal);
    expectAgreement(randomGenome(random, 30, random.chance(0.7) ? Mortality::Mortal : Mortality::Immortal,
                                 Notation::Full),
                    world, trial);
  }
}

TEST_P(RandomGenomes, AgreeWithThePlainEvaluatorAsAdults) {
  Random random = randomFor(200 + GetParam());
  for (int trial = 0; trial < 25 && !HasFailure(); ++trial) {
    const Mortality mortality = random.chance(0.3) ? Mortality::Mortal : Mortality::Immortal;
    const auto world = std::make_shared<LatticeWorld>(*randomWorld(random, mortality));
    world->tissue.adultAt = random.below(std::min<uint64_t>(world->steps, 30));
    expectAgreement(randomGenome(random, 30, mortality, Notation::Full), world, trial);
  }
}

INSTANTIATE_TEST_SUITE_P(Agreement, RandomGenomes, ::testing::Range<uint64_t>(0, 6));

std::shared_ptr<const LatticeWorld> steadyWorld(std::string_view size, int steps) {
  return worldOf(
      fmt::format("tissue.size = '{}'\nchemistry.reward_sensor = true\n"
                  "task.schedule = \"steps,spt0,spt1,apt0,apt1\\n{},1,0.5,1,\"",
                  size, steps));
}

TEST(Agreement, NamesTheFirstDifference) {
  const Snapshot expected{{{0, {0, 0}, ir::kStem, 0.5F}, {1, {1, 0}, ir::kStem, 1}}, {{1, 0, 1}, {0, 1, 2}}};
  EXPECT_TRUE(isSameState(expected, expected));
  Snapshot actual = expected;
  actual.synapses[1].weight = 3;
  EXPECT_STREQ(isSameState(actual, expected).message(),
               "the synapse from cell 0 to cell 1 has the weight 3, not 2");
  actual.synapses.erase(actual.synapses.begin());
  EXPECT_STREQ(isSameState(actual, expected).message(), "the synapse from cell 1 to cell 0 is missing");
  actual.cells[1].activation = 0.25F;
  EXPECT_STREQ(isSameState(actual, expected).message(), "cell 1 has the activation 0.25, not 1");
}

TEST(Agreement, HoldsForRareConesInAFullTissueWhoseFieldsComeToRest) {
  const ir::Genome genome = genomeOf(
      "-> SPL[acpt0] SPL[acpt1] SPL[acpt2]\nADD[0.01] -> GDR[acpt0] GRA[acpt1] GDR[cpt] GRA[apt0]\n-> "
      "GRA[acpt2]");
  const auto world = worldOf(
      "tissue = {size = '7x6', sensors = 1, actuators = 1}\nchemistry.field_decay = 0.3\ntask.steps = 250");
  for (uint64_t seed = 0; seed < 3; ++seed) expectAgreement(genome, world, seed);
}

TEST(Agreement, HoldsForAKernelThatTheJitSplits) {
  Random random = randomFor(1);
  ir::Genome genome;
  while (genome.size() < 400) {
    const ir::Genome more = randomGenome(random);
    for (const ir::Gene gene : more.genes()) genome.append(gene);
  }
  expectAgreement(genome, steadyWorld("6x6", 20), 5);
}

TEST(Agreement, HoldsForMoreTypesAndLongerChainsThanTheAnalysisTellsApart) {
  std::string types = "NOC -> PRD[ip0] GDR[spt0]\nSUP[cpt] NNY[ip0] -> SPL[acpt0]\n";
  for (int i = 0; i < 40; ++i)
    types += fmt::format("SUP[acpt{}] NNY[ip0] -> SPL[acpt{}]\nSUP[acpt{}] NSUP[acpt{}] -> EXT GRA[apt0]\n",
                         i, i + 1, i, i + 1);
  std::string chain = "ANY[ip80] -> EXT GRA[apt0]\n";
  for (int i = 79; i >= 0; --i) chain += fmt::format("ANY[ip{}] -> PRD[ip{}]\n", i, i + 1);
  for (uint64_t seed = 0; seed < 3; ++seed) expectAgreement(genomeOf(types), steadyWorld("20x20", 50), seed);
  expectAgreement(genomeOf(chain + "NOC -> PRD[ip0]"), steadyWorld("6x6", 100), 0);
}

TEST(Agreement, HoldsOnceASharedFieldOutlivesItsRecord) {
  const ir::Genome genome = genomeOf("ADD[spt0] OR[cpt] -> EXT GRA[apt0] GDR[spt1]");
  expectAgreement(genome, steadyWorld("38x38", 400), 0);
}

TEST(Agreement, HoldsInATissueOfManyChunks) {
  const ir::Genome genome = genomeOf(R"(
    SUB[acpt0] -> SPL[acpt0] SPL[acpt1]
    SUP[acpt1] ADD[acpt0] -> GDR[acpt0] GRA[acpt1] GRA[ep0] DFN[NT0] EXT
    ADD[NT0] MUL[acpt1] -> MOD+[NT0] RLX[NT0] PRD[ep0]
    ADD[@acpt1] MUL[0.3] -> INH[0.5] GRA[acpt1]
  )");
  expectAgreement(genome, steadyWorld("50x44", 70), 3);
}

TEST(Agreement, HoldsForMortalsInATissueOfManyChunks) {
  const ir::Genome genome = genomeOf(R"(
    SUB[acpt0] -> SPL[acpt0] SPL[acpt1] MOV[ep0]
    SUP[acpt1] ADD[acpt0] -> GDR[acpt0] GRA[acpt1] DFN[NT0] EXT
    ADD[NT0] MUL[acpt1] -> MOD+[NT0] PRD[ep0]
    ADD[acpt1] MUL[0.05] -> DIE
  )");
  expectAgreement(genome, steadyWorld("36x34", 60), 3);
}

TEST(Score, IsTheSameOnAnyNumberOfThreads) {
  Random random = randomFor(2);
  std::vector<Candidate> candidates;
  for (int worlds = 0; worlds < 70; ++worlds) {
    const std::shared_ptr<const LatticeWorld> world = randomWorld(random);
    for (int i = 0; i < 2; ++i) candidates.push_back({randomGenome(random), world});
  }
  const auto scoreOn = [&](uint32_t threads) {
    return scoresOf(candidates, {~uint64_t{0} - 1, 5}, *makeEngine(EngineKind::Auto), threads);
  };
  const std::vector<Score> alone = scoreOn(1);
  ASSERT_EQ(alone.size(), 5 * candidates.size());
  EXPECT_TRUE(scoreOn(2) == alone);
  EXPECT_TRUE(scoreOn(7) == alone);
}

}  // namespace
}  // namespace neurula::testing
