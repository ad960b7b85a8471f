#include <gmock/gmock.h>

#include "evolve/lattice/archive.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using namespace evolve;

std::vector<int> timesSelected(const std::vector<Objectives>& candidates) {
  std::vector<const Objectives*> pointers;
  for (const Objectives& each : candidates) pointers.push_back(&each);
  Random random = randomFor(0);
  LexicaseSelection selection;
  std::vector<int> counts(candidates.size());
  for (int draw = 0; draw < 1000; ++draw) ++counts[selection.select(pointers, {0.05F, 0.05F}, random)];
  return counts;
}

TEST(Lexicase, PrefersSpecialistsToOneThatIsBestAtNothing) {
  const std::vector<int> counts = timesSelected({{{0, 1}}, {{1, 0}}, {{0.2F, 0.2F}}});
  EXPECT_NEAR(counts[0], 500, 60);
  EXPECT_EQ(counts[2], 0);
}

TEST(Lexicase, TakesErrorsWithinToleranceForEqual) {
  const std::vector<int> counts = timesSelected({{{0, 0}}, {{0.04F, 0.04F}}, {{0.06F, 0}}});
  EXPECT_NEAR(counts[1], 500, 60);
  EXPECT_EQ(counts[2], 0);
}

class ArchiveTest : public ::testing::Test {
 protected:
  Individual lived(const std::string& genes, std::initializer_list<float> errors) {
    Individual individual{genomeOf(genes)};
    for (const float error : errors) individual.record({.surplus = -1, .errors = {.overall = error}}, noise);
    return individual;
  }

  std::vector<Individual> members;
  Noise noise;
  LatticeSettings settings{.pruneDead = false};
  Random random = randomFor(0);
  Goal goal{.isEpisodic = true, .highestReturn = 1};
  PopulationArchive archive{members, noise, settings, goal, random};
};

TEST_F(ArchiveTest, HoldsTheSmallestGenomeOfEachBehaviour) {
  archive.admit(lived("NOC -> EXT EXT", {0.5F}));
  archive.admit(lived("NOC -> EXT", {0.5F}));
  archive.admit(lived("NOC -> INH", {0.25F}));
  ASSERT_EQ(members.size(), 2);
  EXPECT_EQ(print(members[0].genome), print(genomeOf("NOC -> EXT")));
  EXPECT_EQ(&archive.best(), &members[1]);
}

TEST_F(ArchiveTest, TrustsManyLivesOverOneLuckyLife) {
  archive.admit(lived("NOC -> EXT", {0, 1, 0, 0, 1, 0, 0, 0, 1, 0}));
  archive.admit(lived("NOC -> INH", {0.1F}));
  EXPECT_TRUE(archive.isNoisy());
  EXPECT_EQ(archive.best().lives, 10);
}

}  // namespace
}  // namespace neurula::testing
