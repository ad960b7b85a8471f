#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "compiler/ir/optimise.hpp"
#include "runtime/embryo/inspection.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/plain_learner.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using embryo::Network;
using embryo::Trainee;
using embryo::Vector;

std::shared_ptr<const embryo::World> embryoWorld(const std::string& settings = "") {
  return std::make_shared<embryo::World>(
      embryo::resolve(parseWorldFile(sourceOf("[embryo]\n" + settings)).base));
}

embryo::Inspection grow(const std::string& genes, int steps) {
  return {genomeOf("model embryo\n" + genes),
          embryoWorld(fmt::format("epochs = 1\ngrowth_steps = {}", steps)), 0,
          *makeEngine(EngineKind::Interpreter)};
}

Network randomNetwork(Random& random, uint32_t inputs = 25, uint32_t outputs = 18) {
  Network network(inputs, random.below(random.pick(std::array{4, 20, 49})), outputs);
  const double density = random.pick(std::array{0.03, 0.3, 1.0});
  for (uint32_t source = 0; source < network.sources(); ++source)
    for (uint32_t target = 0; target < network.targets(); ++target)
      network.link(source, target) = source != network.inputs + target && random.chance(density);
  for (float& rate : network.rates) rate = 0.3F * random.unit();
  for (float& range : network.ranges) range = random.unit();
  return network;
}

const std::array<std::string, 3> kCosts{"cost = 'ce'", "cost = 'sse'", "cost = 'sse'\nsoft_targets = true"};

TEST(WhatWhere, Has81DistinctPatternsWithOneOutputInEachArray) {
  const Rows patterns = embryoWorld()->patterns;
  std::set<std::vector<float>> distinct;
  for (size_t row = 0; row < patterns.size(); ++row) {
    distinct.emplace(patterns.inputs(row).begin(), patterns.inputs(row).end());
    EXPECT_EQ(std::ranges::count(patterns.expected(row).first(9), 1), 1);
    EXPECT_EQ(std::ranges::count(patterns.expected(row).last(9), 1), 1);
  }
  EXPECT_EQ(distinct.size(), 81);
}

TEST(PlainLearner, FollowsTheNumericalGradient) {
  Random random = randomFor(0);
  for (const std::string& cost : kCosts) {
    const auto world = embryoWorld(cost);
    PlainLearner learner(*world);
    for (uint64_t trial = 0; trial < 4; ++trial) {
      learner.reset(std::array{Trainee{randomNetwork(random), trial}});
      const uint32_t pattern = random.below(81);
      const std::vector<double> slopes = learner.descent(pattern);
      for (int sample = 0; sample < 60; ++sample) {
        constexpr double kNudge = 1e-5;
        const uint32_t index = random.below(slopes.size());
        learner.synapses[index].weight -= kNudge;
        const double below = learner.cost(pattern);
        learner.synapses[index].weight += 2 * kNudge;
        EXPECT_NEAR((below - learner.cost(pattern)) / (2 * kNudge), slopes[index], 1e-6);
        learner.synapses[index].weight -= kNudge;
      }
    }
  }
}

std::vector<float> outputsAfterTraining(embryo::Learner& learner, const Network& network) {
  std::vector<uint32_t> patterns(40);
  std::iota(patterns.begin(), patterns.end(), 20);
  std::vector<float> outputs;
  learner.reset(std::array{Trainee{network, 7}});
  for (int epoch = 0; epoch < 2; ++epoch) {
    learner.learn({&patterns, 1});
    for (const uint32_t pattern : {0, 25, 80})
      std::ranges::copy(learner.respond(0, pattern), std::back_inserter(outputs));
  }
  return outputs;
}

TEST(DenseLearner, AgreesWithThePlainOneAndHasTheSameBitsAtEachLevel) {
  Random random = randomFor(1);
  for (const std::string& cost : kCosts) {
    const auto world = embryoWorld(cost);
    PlainLearner plain(*world);
    std::vector<std::unique_ptr<embryo::Learner>> learners;  // Reused, so that leavings would show.
    for (const ir::SimdLevel level : ir::kSimdLevels)
      if (level <= ir::hostSimdLevel()) learners.push_back(makeLearner(*world, level));
    for (int trial = 0; trial < 15; ++trial) {
      const Network network = randomNetwork(random).pruned();
      const std::vector<float> expected = outputsAfterTraining(plain, network);
      const std::vector<float> outputs = outputsAfterTraining(*learners.front(), network);
      for (size_t index = 0; index < outputs.size(); ++index)
        ASSERT_NEAR(outputs[index], expected[index], 1e-3) << cost;
      for (const auto& learner : learners) EXPECT_EQ(outputsAfterTraining(*learner, network), outputs);
    }
  }
}

TEST(DenseLearner, TrainsNetworksAbreastAsItDoesAlone) {
  const auto small = embryoWorld(
      "inputs = '2x1'\noutputs = ['1x1']\nepochs = 30\n[task]\n"
      "table = '''in0,in1,out0\n0,0,0\n0,1,1\n0.5,0,1\n1,1,1'''");
  const auto fieldsOf = [](const embryo::Learning& learning) {
    return std::pair(learning.rank(), learning.worstError);
  };
  Random random = randomFor(3);
  for (const auto& world : {small, embryoWorld("epochs = 2\ncost = 'sse'")}) {
    std::vector<Trainee> trainees;
    for (uint64_t seed = 0; seed < 40; ++seed) {
      Network network = randomNetwork(random, world->inputs(), world->outputs()).pruned();
      for (float& rate : network.rates) rate *= 10;
      if (network.hidden <= 8 || seed % 4 == 0) trainees.push_back({network, seed});
    }
    const auto alone = makeLearner(*world, ir::SimdLevel::Baseline);
    for (const ir::SimdLevel level : ir::kSimdLevels) {
      if (level > ir::hostSimdLevel()) continue;
      const auto learner = makeLearner(*world, level);
      if (world == small && level != ir::SimdLevel::Baseline) {
        EXPECT_EQ(learner->reset(std::vector(5, Trainee{Network(2, 2, 1)})), embryo::Learner::kMostAbreast);
      }
      for (size_t index = 0; const embryo::Learning& learning : train(*learner, trainees, *world)) {
        EXPECT_EQ(fieldsOf(learning), fieldsOf(train(*alone, {&trainees[index], 1}, *world).front()))
            << index;
        ++index;
      }
    }
  }
}

TEST(Network, LosesNothingByPruning) {
  Random random = randomFor(2);
  const auto world = embryoWorld();
  const auto respond = [&](const Network& network) {
    PlainLearner learner(*world);
    learner.reset(std::array{Trainee{network}});
    for (PlainLearner::Synapse& synapse : learner.synapses)
      synapse.weight = network.rates[synapse.target] - 0.1;
    return std::vector<float>(learner.respond(0, 5).begin(), learner.respond(0, 5).end());
  };
  for (int trial = 0; trial < 50; ++trial) {
    const Network network = randomNetwork(random);
    const std::vector<float> whole = respond(network);
    const std::vector<float> pruned = respond(network.pruned());
    for (size_t output = 0; output < whole.size(); ++output) EXPECT_NEAR(pruned[output], whole[output], 1e-6);
  }
}

TEST(Modularity, CountsTheCellsThatInputReachesAndThatFeedAnOutput) {
  Network network(25, 5, 18);
  network.link(0, 0) = network.link(0, 1) = network.link(0, 4) = network.link(25, 2) = 1;
  network.link(25, 5) = network.link(26, 5 + 9) = network.link(27, 5) = network.link(27, 5 + 17) = 1;
  network.link(28, 5) = network.link(29, 6) = 1;  // No input reaches the first of these.
  EXPECT_EQ(embryo::Modularity::of(network, *embryoWorld()), (embryo::Modularity{0.5, 0.25, 0.25}));
}

TEST(Embryo, MovesByItsPullAndStopsAtTheBox) {
  EXPECT_EQ(grow("ADD[0.5] -> MOV[ax0] MOV[ax3]", 2).stages.back().back().position, (Vector{9, 7, 8}));
  EXPECT_EQ(grow("NOC -> MOV[ax1]*3", 20).stages.back().back().position, (Vector{1, 8, 8}));
  EXPECT_EQ(grow("NOC -> MOV[spt0]", 20).stages.back().back().position, (Vector{8, 8, 2}));
  EXPECT_EQ(grow("NOC -> MOV-[spt0]", 3).stages.back().back().position, (Vector{8, 8, 11}));
}

TEST(Embryo, SteersHeadsButForTheOutputs) {
  const auto cells = grow("NOC -> GRA[ax4] MOV[ax0]", 20).stages.back();
  EXPECT_EQ(cells.front().head, (Vector{6, 6, 15.5}));
  EXPECT_EQ(cells[25].head, cells[25].position);
  EXPECT_EQ(cells.back().head, (Vector{8, 8, 15.5}));
  EXPECT_EQ(grow("SUP[spt0] -> GRA-[apt0]", 1).stages.back()[12].head.z, 0.5F);
}

TEST(Embryo, FollowsAndAbsorbsExternalProteins) {
  EXPECT_GT(grow("SUP[cpt] -> PRD[ep1]\nSUP[spt0] -> GRA[ep1]", 28).stages.back()[12].head.z, 7);
  EXPECT_EQ(grow("SUP[cpt] -> PRD[ep1] ABS[ep1]\nSUP[spt0] -> GRA[ep1]", 28).stages.back()[12].head.z, 0.5F);
}

TEST(Embryo, DividesAlongItsAimAndOverwrites) {
  const auto row = grow("NOC -> SPL[acpt2] AIM[ax0] MOD+[eta] MOD-[rng]*2", 3).stages.back();
  ASSERT_EQ(row.size(), 43 + 2);  // The stem cell's new daughter takes the place of her last.
  EXPECT_EQ(row.back().position, (Vector{9, 8, 8}));
  EXPECT_EQ(row.back().type, ir::Operand(ir::Kind::NeuronType, 2));
  EXPECT_FLOAT_EQ(row.back().rateExponent, 0.3F);
  EXPECT_FLOAT_EQ(row.back().rangeExponent, -0.6F);
  EXPECT_EQ(grow("NOC -> SPL[acpt0] AIM-[spt0]", 1).stages.back().back().position, (Vector{8, 8, 9}));
  EXPECT_EQ(grow("NOC -> SPL[acpt0]", 40).outcome.neurons, embryo::Embryo::kMostHidden);
}

TEST(Embryo, PassesProteinsOnAndDies) {
  const std::string genes = "SUP[cpt] NNY[ip0] -> PRD[ip0] SPL[acpt0]\nSUP[acpt0] ANY[ip0] -> DIE\n";
  EXPECT_EQ(grow(genes, 1).outcome.neurons, 2);
  EXPECT_EQ(grow(genes, 2).outcome.neurons, 1);
  EXPECT_EQ(grow(genes + "SUP[cpt] ANY[ip0] -> ABS[ip0]", 3).outcome.neurons, 2);
}

TEST(Embryo, IsTheSameOptimisedAndInEveryEngine) {
  Random random = randomFor(3);
  const auto world = embryoWorld();
  size_t varied = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const ir::Genome genome = randomEmbryoGenome(random);
    SCOPED_TRACE(print(genome));
    ASSERT_EQ(ir::decode(encode(genome)), genome);
    const Network expected =
        embryo::Simulator(world, ir::SimdLevel::Baseline)
            .grow({genome, *makeEngine(EngineKind::Interpreter, ir::SimdLevel::Baseline)}, trial);
    embryo::Simulator simulator(world);
    for (const EngineKind engine : availableEngines())
      EXPECT_TRUE(simulator.grow({optimise(genome, ir::Observed::State), *makeEngine(engine)}, trial) ==
                  expected);
    varied += expected.hidden > 1 ? 1 : 0;
  }
  EXPECT_GT(varied, 20);
}

}  // namespace
}  // namespace neurula::testing
