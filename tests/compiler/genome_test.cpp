#include <gtest/gtest.h>

#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

TEST(Genome, SurvivesPrintingAndEncoding) {
  Random random = randomFor(0);
  for (int trial = 0; trial < 200; ++trial) {
    const ir::Genome genome = randomGenome(random);
    ASSERT_EQ(genomeOf(print(genome)), genome);
    ASSERT_EQ(ir::decode(encode(genome)), genome);
  }
}

TEST(Genome, DecodesDamagedWordsToAWellTypedOneOrToNothing) {
  Random random = randomFor(1);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<uint32_t> words = encode(randomGenome(random, 5));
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

TEST(Genome, ExpandsNamesAndRepeats) {
  EXPECT_EQ(genomeOf("MUL[gain] ANY[done] -> EXT*3\nlet gain = 0.25 let done = IP7"),
            genomeOf("C: MUL[.25] ANY[ip7] E: EXT EXT EXT"));
}

}  // namespace
}  // namespace neurula::testing
