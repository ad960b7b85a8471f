#include <gtest/gtest.h>

#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

TEST(Genome, SurvivesPrintingAndEncoding) {
  Random random = randomFor(0);
  for (int trial = 0; trial < 200; ++trial) {
    const ir::Genome genome = trial % 4 == 0 ? randomEmbryoGenome(random)
                                             : randomGenome(random, 30, Mortality::Mortal, Notation::Full);
    ASSERT_EQ(genomeOf(print(genome)), genome);
    ASSERT_EQ(ir::decode(encode(genome)), genome);
  }
}

TEST(Genome, DecodesDamagedWordsToAWellTypedOneOrToNothing) {
  Random random = randomFor(1);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<uint32_t> words = encode(randomGenome(random, 5, Mortality::Mortal, Notation::Full));
    if (words.empty()) continue;
    words[random.below(words.size())] ^= 1U << random.below(32);
    if (const std::optional<ir::Genome> genome = ir::decode(words)) {
      ASSERT_EQ(genomeOf(print(*genome)), *genome);
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

// Run stores, saved organisms and pickles hold these numbers.
TEST(Genome, KeepsTheCodesThatWereStored) {
  constexpr auto kByCode = std::to_array<std::string_view>(
      {"SUP", "NSUP", "ANY", "NNY", "ADD", "SUB",  "MUL",  "AND",  "NAND", "OR",
       "NOR", "NOC",  "PRD", "EXT", "INH", "MOD+", "MOD-", "RLX",  "DFN",  "SPL",
       "GDR", "GRA",  "NOP", "DIE", "MOV", "ABS",  "AIM",  "AIM-", "MOV-", "GRA-"});
  for (uint32_t code = 0; code < kByCode.size(); ++code)
    EXPECT_EQ(info(ir::operationWithCode(code).value()).spelling, kByCode[code]);
  EXPECT_EQ(encode(genomeOf("ADD[NT0] MUL[0.5] -> EXT GRA[apt1]")),
            (std::vector<uint32_t>{4, 4, 0x70001, 6, 0xBF000000, 13, 0x90000, 21, 0x30001}));
  EXPECT_EQ(encode(genomeOf("model embryo\n-> AIM-[ax2] MOD+[rng]")),
            (std::vector<uint32_t>{0xFFFFFFFF, 2, 27, 0xB0002, 15, 0xC0001}));
  EXPECT_EQ(encode(genomeOf("ADD[@spt1] -> INH[2]")), (std::vector<uint32_t>{2, 4, 0xD2001, 14, 0xC0000000}));
}

TEST(Genome, ExpandsNamesOfGainsAndReceptors) {
  EXPECT_EQ(
      genomeOf(
          "let left = spt0 let touch = @left let strong = 2.5\nADD[@left] ANY[touch] -> EXT[strong] INH[1]"),
      genomeOf("ADD[@spt0] ANY[@spt0] -> EXT[2.5] INH"));
}

TEST(Genome, StoresRangesTheAxisAndGifts) {
  EXPECT_EQ(encode(genomeOf("let far = 255\n-> GDR[AXIS, far] GIV[ip1]")),
            (std::vector<uint32_t>{2, 0xFF14, 0xE0000, 30, 0x60001}));
  EXPECT_EQ(ir::decode(std::array<uint32_t, 3>{1, 0x0513, 0}), std::nullopt) << "only a cone has a range";
}

TEST(Genome, LetsANameHideTheAxisAndGiv) {
  EXPECT_EQ(genomeOf("let Axis = ip0 let giv = ip1 ADD[Axis] MUL[axis] -> PRD[giv] GIV[giv]"),
            genomeOf("ADD[ip0] MUL[axis] -> PRD[ip1] GIV[ip1]"));
}

TEST(Genome, NamesTheCellsThatItsReceptorsListenTo) {
  EXPECT_EQ(namedPeriphery(genomeOf("ADD[@spt4095] ANY[@rpt] -> EXT")), (ir::Periphery{4096, 0, true}));
}

TEST(Genome, ExpandsNamesAndRepeats) {
  EXPECT_EQ(genomeOf("MUL[gain] ANY[done] -> EXT*3\nlet gain = 0.25 let done = IP7"),
            genomeOf("C: MUL[.25] ANY[ip7] E: EXT EXT EXT"));
}

}  // namespace
}  // namespace neurula::testing
