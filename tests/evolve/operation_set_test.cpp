#include "evolve/variation/operation_set.hpp"

#include <gtest/gtest.h>

#include "evolve/breeding/breeder.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

evolve::OperationSet operationsIn(const std::string& text) {
  return evolve::OperationSet::parse({"operations", text});
}

TEST(OperationSet, ReadsAListHoweverItIsTyped) {
  for (const char* text : {"ADD,SUB", "sub add", "Sub; ADD,,add", "['SUB', 'ADD']"})
    EXPECT_EQ(operationsIn(text).text(), "ADD,SUB") << text;
  EXPECT_EQ(operationsIn("mod+,EXT").text(), "EXT,MOD+");
  EXPECT_EQ(operationsIn("SUP,NSUP,ANY,NNY,ADD,SUB,MUL,AND,NAND,OR,NOR,NOC").text(), "all");
}

TEST(OperationSet, ReplacesAtomsThatReadLevelsAndRemovesTheRest) {
  evolve::EditableGenome editable(genomeOf("SUP[cpt] OR[eNT] NNY[ip0] ADD[0.5] -> EXT INH\nNOC -> INH"));
  operationsIn("ANY,SUB,EXT").conform(editable);
  // `ANY` is the nearer to `ADD`, but cannot take a number.
  EXPECT_EQ(editable.toGenome(), genomeOf("ANY[eNT] SUB[ip0] SUB[0.5] -> EXT"));
}

TEST(OperationSet, BindsEveryFounderAndChild) {
  Random random = randomFor(0);
  for (int trial = 0; trial < 100; ++trial) {
    std::string names = "NOC,NOP";
    for (const ir::Operation& operation : ir::kOperations)
      if (operation.isInModel && random.chance(0.4)) names.append(",").append(operation.spelling);
    const auto notation = static_cast<evolve::Notation>(random.below(2));
    evolve::Breeder breeder(
        {.periphery = {3, 2}, .idiomRate = 0.5F, .notation = notation, .operations = operationsIn(names)},
        random);
    ir::Genome genome = breeder.found().genome;
    for (int generation = 0; generation < 20; ++generation) {
      for (const ir::Item item : genome.items())
        ASSERT_NE(fmt::format(",{},", names).find(fmt::format(",{},", info(item.op).spelling)),
                  std::string::npos);
      genome = breeder.vary(genome, evolve::BodyPlan(genome, notation)).genome;
    }
    ASSERT_EQ(genomeOf(print(genome)), genome);
  }
}

}  // namespace
}  // namespace neurula::testing
