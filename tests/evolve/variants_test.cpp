#include <gtest/gtest.h>

#include "evolve/breeding/network_builder.hpp"
#include "evolve/lattice/evaluator.hpp"
#include "evolve/search.hpp"
#include "evolve/tuning/genome_numbers.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

/// Forty rows of three numbers and one of three classes.
std::string worldWithRandomRows(Random& random) {
  std::string text = "task.target = 'kind'\ntask.data = '''\nx,y,z,kind\n";
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 3; ++column) text += fmt::format("{},", random.unit());
    text += fmt::format("class{}\n", row % 3);
  }
  return text + "'''";
}

ir::Genome withRandomNumbers(const ir::Genome& genome, Random& random) {
  std::vector<ir::Item> items(genome.items().begin(), genome.items().end());
  for (const evolve::NumberPlace place : evolve::numbersIn(genome))
    items[place.item] = evolve::withNumber(items[place.item], 1.5 * random.unit() - 0.5);
  return evolve::withItems(genome, items);
}

void expectVariantsLikeTheirOwnLives(evolve::Evaluator& evaluator, std::span<const ir::Genome> genomes,
                                     uint32_t neuronCap) {
  const std::atomic<bool> stop = false;
  const auto together = evaluator.assessVariants(genomes, 0, neuronCap, stop);
  const std::vector<evolve::Assessment> variants(together.begin(), together.end());
  ASSERT_EQ(variants.size(), genomes.size());
  for (size_t index = 0; index < genomes.size(); ++index) {
    SCOPED_TRACE(print(genomes[index]));
    const evolve::Evaluator::Compiled compiled = evaluator.compile(genomes[index]);
    const evolve::Evaluator::Request request{&compiled, 0, neuronCap};
    const evolve::Assessment& own = evaluator.assess({&request, 1}, stop).front();
    EXPECT_EQ(variants[index].isAbandoned, own.isAbandoned);
    EXPECT_EQ(variants[index].fitness, own.fitness);
    EXPECT_EQ(variants[index].errors.cases, own.errors.cases);
    EXPECT_EQ(variants[index].squaredErrors, own.squaredErrors);
    EXPECT_EQ(variants[index].neurons, own.neurons);
  }
}

TEST(AdultVariants, HaveTheErrorsOfTheirOwnLivesInTheTunersNetworks) {
  using evolve::NetworkBuilder;
  Random random = randomFor(0);
  const auto problem = problemOf(worldWithRandomRows(random));
  const auto engine = makeEngine(EngineKind::Interpreter);
  evolve::Evaluator evaluator(problem->criteria, *engine);
  evolve::SignalSamples samples(evaluator.rows());
  ir::Genome structure;
  for (const auto add : {&NetworkBuilder::found, &NetworkBuilder::addHiddenCell, &NetworkBuilder::addProducts,
                         &NetworkBuilder::addThresholds, &NetworkBuilder::addHiddenCell}) {
    NetworkBuilder builder(structure, problem->criteria.periphery(), false, samples, random);
    (builder.*add)();
    structure = builder.genome();
    std::vector<ir::Genome> genomes(6);
    for (ir::Genome& genome : genomes) genome = withRandomNumbers(structure, random);
    expectVariantsLikeTheirOwnLives(evaluator, genomes, kNoNeuronCap);
    expectVariantsLikeTheirOwnLives(evaluator, genomes, 1);
  }
}

TEST(AdultVariants, HaveTheErrorsOfTheirOwnLivesInRandomGenomes) {
  Random random = randomFor(1);
  const auto engine = makeEngine(EngineKind::Interpreter);
  for (const char* chemistry : {"", "chemistry.activation_decay = 0\n"}) {
    const auto problem = problemOf(chemistry + worldWithRandomRows(random));
    evolve::Evaluator evaluator(problem->criteria, *engine);
    for (int trial = 0; trial < 300 && !HasFailure(); ++trial) {
      const ir::Genome genome = randomGenome(random, 6, Mortality::Immortal, Notation::GainsAndReceptors);
      expectVariantsLikeTheirOwnLives(evaluator, std::array{withRandomNumbers(genome, random), genome},
                                      kNoNeuronCap);
    }
  }
}

TEST(AdultVariants, AreLeftWithoutOutcomesWhereTheirStartCouldMatter) {
  Random random = randomFor(2);
  const auto world = asLattice(*problemOf(worldWithRandomRows(random))->criteria.firstWorld().forSelection());
  const auto engine = makeEngine(EngineKind::Interpreter);
  const auto isLivedAsVariant = [&](const std::string& genes) {
    const ir::Genome genome = genomeOf("NOC -> GDR[spt0] GRA[apt0] EXT[0.1]\n" + genes);
    std::array<LifeRequest, 2> requests;
    AdultVariants(world, *engine).liveWhatFits(std::array{genome, genome}, requests, nullptr);
    return requests.front().outcome.has_value();
  };
  EXPECT_TRUE(isLivedAsVariant("ADD[@spt0] SUB[0.2] -> EXT[4]"));
  EXPECT_FALSE(isLivedAsVariant("ADD[act] -> EXT[0.5]"));
  EXPECT_FALSE(isLivedAsVariant("ADD[0.002] -> PRD[ip0]\nADD[@spt0] SUB[ip0] -> EXT[4]"));
  EXPECT_FALSE(isLivedAsVariant("NOC -> MOD+[eNT]\nADD[@spt0] -> EXT[4]"));
}

}  // namespace
}  // namespace neurula::testing
