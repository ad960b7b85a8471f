// That optimising changes no result is tested in runtime/agreement_test.cpp. These say what it achieves.
#include "compiler/ir/optimise.hpp"

#include <gtest/gtest.h>

#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

std::string optimised(const std::string& text, ir::Observed observed = ir::Observed::State) {
  return print(optimise(genomeOf(text), observed));
}
std::string printed(const std::string& text) { return print(genomeOf(text)); }
uint64_t hashOf(const std::string& text) {
  return canonicalHash(optimise(genomeOf(text), ir::Observed::State));
}

TEST(Optimiser, RemovesGenesThatNeverFire) {
  for (const char* gene :
       {"SUP[cpt] NSUP[cpt] -> EXT", "ANY[spt0] NNY[spt0] -> EXT", "ADD[spt0] NNY[spt0] -> EXT",
        "SUP[acpt0] -> SPL[acpt0]", "ANY[ip0] -> PRD[ip0] EXT", "ANY[eNT] -> EXT", "SUP[spt0] -> EXT",
        "ANY[spt0] NOR[apt0] -> EXT"})
    EXPECT_EQ(optimised(gene), "") << gene;
}

TEST(Optimiser, RemovesCommandsWithNoEffect) {
  EXPECT_EQ(optimised("-> PRD[ip0] GDR[ep0] NOP MOD+[NT0] RLX[eNT] DFN[NT1] EXT\nANY[ip0] -> PRD[ip1]"),
            printed("-> EXT"));
  EXPECT_EQ(optimised("-> INH"), "");
}

TEST(Optimiser, KeepsForTheStateWhatBehaviourDoesNotShow) {
  const std::string text = "-> EXT MOD+[eNT] GDR[spt0]";
  EXPECT_EQ(optimised(text), printed(text));
  EXPECT_EQ(optimised(text, ir::Observed::Behaviour), printed("-> GDR[spt0]"));
}

TEST(Optimiser, FoldsConstantsAndKeepsTheStart) {
  EXPECT_EQ(optimised("NNY[ip0] ADD[spt0] -> EXT"), printed("-> EXT"));
  EXPECT_EQ(optimised("ADD[ip0] NAND[spt0] MUL[spt1] -> EXT"), printed("ADD[spt1] -> EXT"));
  EXPECT_EQ(optimised("ADD[0.5] MUL[0.5] SUB[spt0] -> EXT"), printed("ADD[0.25] SUB[spt0] -> EXT"));
  EXPECT_EQ(optimised("ANY[spt1] NOC NAND[spt0] ANY[spt1] SUP[cpt] -> EXT"),
            printed("SUB[spt0] ANY[spt1] -> EXT"));
  EXPECT_EQ(optimised("SUB[spt0] NOR[ip0] -> EXT"), printed("SUB[spt0] NOR[0] -> EXT"));
}

TEST(Optimiser, KeepsGainsInOrderAndDropsThoseOfZero) {
  EXPECT_EQ(optimised("-> INH[3] EXT[2] EXT EXT[0] INH[0.5] EXT[0.1]"),
            printed("-> EXT[2] EXT EXT[0.1] INH[3] INH[0.5]"));
  EXPECT_EQ(optimised("-> EXT[0] INH[2]"), "");
}

TEST(Optimiser, RemovesGenesWhoseReceptorsGetNothing) {
  EXPECT_EQ(optimised("ADD[@spt0] -> EXT"), "");
  for (const std::string source : {"apt0", "acpt0", "cpt"})
    EXPECT_EQ(optimised("-> GDR[spt0]\nADD[@" + source + "] -> EXT"), printed("-> GDR[spt0]")) << source;
}

TEST(Optimiser, KeepsWhatAReceptorDependsOn) {
  // The receptor reads activations, and the weight for the transmitter that `DFN` chooses.
  const std::string text = "-> EXT MOD+[NT0] DFN[NT0] SPL[cpt] GDR[cpt]\nANY[@cpt] -> SPL[acpt0]";
  EXPECT_EQ(optimised(text, ir::Observed::Behaviour), printed(text));
}

TEST(Lowering, GivesEachReceptorOneRowAndNoField) {
  const ir::Program program = lower(genomeOf("ADD[@acpt3] MUL[@spt0] ANY[@acpt3] -> EXT"));
  ASSERT_EQ(program.receptors.size(), 2);
  EXPECT_EQ(spell(program.types.at(program.receptors[0].type).substrate), "acpt3");
  EXPECT_EQ(spell(program.receptors[1].source), "spt0");
  EXPECT_NE(program.receptors[0].level, program.receptors[1].level);
  EXPECT_TRUE(program.fields.empty());
}

TEST(Lowering, SharesSubexpressions) {
  const auto instructions = [](const std::string& text) {
    return lower(genomeOf(text)).kernel.instructions.size();
  };
  const std::string gene = "SUB[spt0] MUL[spt1] ANY[apt0] -> ";
  EXPECT_EQ(instructions(gene + "GDR[spt0]\n" + gene + "GRA[apt0]"), instructions(gene + "GDR[spt0]"));
}

TEST(Lowering, KnowsWhichTypesAreBornOnlyAtTheStart) {
  const ir::Program program = lower(genomeOf(R"(
    NOC -> PRD[ip0]
    SUP[cpt] NNY[ip0] -> SPL[acpt0]
    SUP[acpt0] ANY[spt0] -> SPL[acpt1]
    SUP[acpt1] NNY[ip0] -> SPL[acpt2]
  )"));
  std::vector<bool> late;
  for (const ir::Program::NeuronType& type : program.types) late.push_back(type.bornLate);
  EXPECT_EQ(late, (std::vector{false, false, true, true}));
}

TEST(CanonicalHash, IgnoresWhatCannotMatter) {
  EXPECT_EQ(hashOf("ADD[spt0] ANY[apt0] -> PRD[ip0] EXT\nADD[ip0] -> INH"),
            hashOf("MUL[spt0] NOC ANY[apt0] -> EXT NOP PRD[ip5]\nSUP[acpt3] -> EXT\nOR[ip5] -> INH"));
}

TEST(CanonicalHash, TellsApartWhatCan) {
  EXPECT_NE(hashOf("ADD[spt0] SUB[spt1] -> EXT"), hashOf("ADD[spt1] SUB[spt0] -> EXT"));
  EXPECT_NE(hashOf("-> SPL[acpt0]"), hashOf("-> SPL[acpt1]"));
  EXPECT_NE(hashOf("ADD[spt0] -> EXT"), hashOf("ADD[spt0] -> EXT EXT"));
  EXPECT_NE(hashOf("ADD[spt0] -> EXT[0.1] EXT EXT[3]"), hashOf("ADD[spt0] -> EXT EXT[3] EXT[0.1]"));
  EXPECT_NE(hashOf("-> GDR[spt0]\nADD[@spt0] -> EXT"), hashOf("-> GDR[spt0]\nADD[spt0] -> EXT"));
}

}  // namespace
}  // namespace neurula::testing
