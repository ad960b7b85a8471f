#include "compiler/check/lints/lint.hpp"
#include "compiler/check/lints/fixes.hpp"

#include <gtest/gtest.h>

#include "compiler/check/formula.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/plain_organism.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

PlainOrganism livePlainly(const ir::Genome& genome, const LatticeWorld& world, uint64_t seed) {
  PlainOrganism organism(genome, world.tissue, seed);
  Random random = randomFor(seed);
  for (int step = 0; step < 40; ++step)
    organism.step(std::array{random.unit(), random.chance(0.5) ? 1.0F : 0.0F}, random.unit());
  return organism;
}

TEST(Lints, AGeneReportedAsNeverExpressedNeverIs) {
  Random random = randomFor(0);
  int reported = 0;
  for (uint64_t trial = 0; trial < 200; ++trial) {
    const std::string text = print(randomGenome(random, 30, Mortality::Immortal, Notation::Full));
    Module module = check(sourceOf(text));
    lint(module);
    const PlainOrganism organism = livePlainly(module.genome, *randomWorld(random), trial);
    for (const Diagnostic& warning : module.diagnostics) {
      if (warning.code != Code::NeverExpressed) continue;
      ++reported;
      ASSERT_FALSE(organism.hasExpressed(warning.source->lineOf(warning.span.begin) / 2))
          << render(warning) << text;
    }
  }
  EXPECT_GT(reported, 200);
}

TEST(Lints, FixesKeepBehaviour) {
  Random random = randomFor(1);
  int changed = 0;
  for (uint64_t trial = 0; trial < 100; ++trial) {
    const std::string text = print(randomGenome(random, 30, Mortality::Immortal, Notation::Full));
    const std::string fixed = applySafeFixes(sourceOf(text), nullptr);
    changed += fixed != text ? 1 : 0;
    const std::shared_ptr<const LatticeWorld> world = randomWorld(random);
    ASSERT_TRUE(livePlainly(genomeOf(fixed), *world, trial).snapshot() ==
                livePlainly(genomeOf(text), *world, trial).snapshot())
        << text;
  }
  EXPECT_GT(changed, 50);
}

TEST(Lints, TheFixForAlreadyOneMovesTheGuardsLast) {
  const std::string text = "NNY[spt0] SUP[cpt] ANY[apt0] ADD[spt1] MUL[0.5] -> EXT";
  Module module = check(sourceOf(text));
  lint(module);
  const Fix fix = module.diagnostics.at(0).fix.value_or(Fix());
  EXPECT_FALSE(fix.keepsBehaviour);
  EXPECT_EQ(applyEdits(text, fix.edits), "SUP[cpt] ADD[spt1] MUL[0.5] NNY[spt0] ANY[apt0] -> EXT");
}

TEST(Formula, ReadsAsPlainArithmetic) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"SUP[acpt0] ADD[eNT] ADD[NT1] MUL[0.5]", "min(1, eNT + NT1) * 0.5, in acpt0 only"},
      {"NOC", "1"},
      {"ADD[@SPT0] MUL[touch] NNY[@left]", "@spt0 * touch, while @left = 0"},
      {"NNY[done] ADD[eNT] ANY[spt0]", "1, while done = 0 and spt0 > 0"},
      {"NAND[IP1] MUL[done] NSUP[cpt] NSUP[acpt1]", "(1 - ip1) * done, not in cpt or acpt1"},
      {"OR[eNT] SUB[NT0] SUB[NT1] NOR[act]", "1 - max(max(0, eNT - NT0 - NT1), act)"},
      {"ANY[eNT] NOR[NT0] ADD[NT1]", "NT1, while eNT > 0"},
  };
  for (const auto& [atoms, formula] : cases)
    EXPECT_EQ(
        formulaOf(check(sourceOf("let done = ip0 let left = spt1 let touch = @rpt\n" + atoms + " -> EXT")),
                  0),
        formula);
}

TEST(LifeDescription, AgreesWithThePlainEvaluatorOnWhichGenesFire) {
  Random random = randomFor(2);
  const auto world =
      worldOf("chemistry.reward_sensor = true\ntask.schedule = \"steps,spt0,spt1,apt0,apt1\\n40,1,0.5,,\"");
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const ir::Genome genome = randomGenome(random);
    PlainOrganism plain(genome, world->tissue, seed);
    for (int step = 0; step < 30; ++step) plain.step(std::array{1.0F, 0.5F}, 0);
    const LifeDescription life = modelOf(genome.model())
                                     .describeLife(genome, *world, seed, *makeEngine(EngineKind::Interpreter),
                                                   [](uint64_t steps) { return steps < 30; });
    ASSERT_TRUE(life.headline.ends_with("after 30 steps of a longer life")) << life.headline;
    for (uint32_t gene = 0; gene < genome.size(); ++gene)
      ASSERT_EQ(!life.genes[gene].cellsByType.empty(), plain.hasExpressed(gene)) << print(genome);
  }
}

}  // namespace
}  // namespace neurula::testing
