#include <gtest/gtest.h>

#include <cmath>

#include "evolve/breeding/network_builder.hpp"
#include "evolve/lattice/turns.hpp"
#include "evolve/serialization.hpp"
#include "evolve/tuning/genome_numbers.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using namespace evolve;

/// A narrow valley that runs along no axis, with its floor at (1, 1, ...).
double valley(std::span<const float> point) {
  double sum = 0, along = 0;
  for (const float value : point) {
    sum += (value - 1) * (value - 1);
    along += value - 1;
  }
  return sum + 1000 * along * along;
}

void descend(EvolutionStrategy& strategy, int generations, Random& random) {
  for (; generations > 0; --generations) {
    const auto samples = strategy.ask(EvolutionStrategy::samplesFor(strategy.mean().size()), random);
    std::vector<double> losses;
    for (const EvolutionStrategy::Sample& sample : samples) losses.push_back(valley(sample.point));
    strategy.tell(samples, losses);
  }
}

EvolutionStrategy strategyAtOrigin(size_t size) {
  std::vector<float> identity(size * size);
  for (size_t index = 0; index < size; ++index) identity[index * size + index] = 1;
  return {std::vector<float>(size), identity, 0.5F};
}

TEST(EvolutionStrategy, LearnsTheShapeOfANarrowValley) {
  Random random = randomFor(0);
  EvolutionStrategy strategy = strategyAtOrigin(8);
  descend(strategy, 300, random);
  EXPECT_LT(valley(strategy.mean()), 1e-6);
}

TEST(EvolutionStrategy, GoesOnAlikeFromItsBytes) {
  Random random = randomFor(1);
  EvolutionStrategy strategy = strategyAtOrigin(5);
  descend(strategy, 10, random);
  auto copy = unpackValid<EvolutionStrategy>(pack(strategy));
  Random same = random;
  descend(strategy, 10, random);
  descend(copy, 10, same);
  EXPECT_EQ(pack(copy), pack(strategy));
}

TEST(EvolutionStrategy, StaysFiniteOnAPlateau) {
  Random random = randomFor(2);
  EvolutionStrategy strategy = strategyAtOrigin(3);
  for (int generation = 0; generation < 1000; ++generation)
    strategy.tell(strategy.ask(8, random), std::vector<double>(8));
  EXPECT_TRUE(strategy.isValid());
}

TEST(NumberBlock, WritesANegativeGainAsAnInhibition) {
  const ir::Genome genome = genomeOf("ADD[0.5] -> GDR[spt0]\nADD[@spt0] SUB[0.25] -> EXT[2] INH");
  SignalSamples samples(nullptr);
  const NumberBlock block(genome, numbersIn(genome), samples, {1});
  ASSERT_TRUE(std::ranges::equal(block.strategy().mean(), std::array{0.25F, 2.0F, -1.0F}));
  std::vector<ir::Item> items(genome.items().begin(), genome.items().end());
  block.write(std::array{7.0F, -0.123456F, 3.0F}, items);
  EXPECT_EQ(withItems(genome, items),
            genomeOf("ADD[0.5] -> GDR[spt0]\nADD[@spt0] SUB[1] -> INH[0.1235] EXT[3]"));
}

TEST(NumberBlock, MovesTheConstantSoThatTheUsualInputKeepsItsOutput) {
  const Rows rows{.sensors = 1, .actuators = 1, .steps = {1, 1}, .values = {0.7F, 0, 0.9F, 1}};
  const ir::Genome genome = genomeOf("ADD[@spt0] -> EXT[0]\nNOC -> EXT[0.5]");
  SignalSamples samples(&rows);
  const NumberBlock block(genome, numbersIn(genome), samples, {.size = 1, .shareOfConstant = 0});
  Random random = randomFor(3);
  for (const EvolutionStrategy::Sample& sample : block.strategy().ask(8, random)) {
    EXPECT_NE(sample.point[0], 0);
    EXPECT_NEAR(0.8 * sample.point[0] + sample.point[1], 0.5, 1e-4);
  }
}

TEST(NetworkBuilder, AddsStructureThatChangesNoOutput) {
  const auto world = worldOf("task.name = 'half-adder'");
  const auto outcomeOf = [&](const ir::Genome& genome) {
    const auto engine = makeEngine(EngineKind::Interpreter);
    return scoresOf(std::array{Candidate{genome, world}}, {}, *engine, 1).front().outcome;
  };
  Random random = randomFor(4);
  SignalSamples samples(nullptr);
  NetworkBuilder founder({}, world->periphery(), true, samples, random);
  founder.found();
  const ir::Genome bare = founder.genome();
  std::vector<ir::Item> items(bare.items().begin(), bare.items().end());
  for (const NumberPlace place : numbersIn(bare)) items[place.item] = driveOf(random.unit() / 3);

  ir::Genome genome = withItems(bare, items);
  const Outcome before = outcomeOf(genome);
  for (int round = 0; round < 5; ++round) {
    for (const auto add :
         {&NetworkBuilder::addHiddenCell, &NetworkBuilder::addProducts, &NetworkBuilder::addThresholds}) {
      NetworkBuilder builder(genome, world->periphery(), true, samples, random);
      (builder.*add)();
      genome = builder.genome();
      ASSERT_EQ(outcomeOf(genome).fitness, before.fitness) << print(genome);
    }
  }
  EXPECT_EQ(outcomeOf(genome).neurons, 12);
}

TEST(Turns, GiveMoreLivesToWhatFindsTheBestGenomes) {
  const auto livesOfBreeding = [](Turns turns) {
    turns.passToBreeding(800);
    int lives = 0;
    for (; turns.isBreeding(); ++lives) turns.countLifeOfBreeding();
    return lives;
  };
  Turns bred(0, 0), tuned(0, 0);
  bred.noteBred(1, 0);
  tuned.noteTuned(1, 0);
  EXPECT_EQ(livesOfBreeding(bred), 1601);
  EXPECT_EQ(livesOfBreeding(Turns(0, 0)), 801);
  EXPECT_EQ(livesOfBreeding(tuned), 401);
  EXPECT_TRUE(bred.takeNews());
  EXPECT_FALSE(bred.takeNews() || tuned.takeNews());
}

}  // namespace
}  // namespace neurula::testing
