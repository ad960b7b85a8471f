#include "evolve/lattice/elite_map.hpp"

#include <gtest/gtest.h>

namespace neurula::testing {
namespace {

class EliteMapTest : public ::testing::Test {
 protected:
  static evolve::Elite elite(float neurons, float error, uint32_t lives = 4) {
    return {{.errors = {.overall = error}, .surplus = -1, .lives = lives}, {{neurons, lives}}};
  }

  std::vector<float> errors() const {
    std::vector<float> list;
    for (const evolve::Elite& each : elites) list.push_back(each.individual.errors.overall);
    return list;
  }

  std::vector<evolve::Elite> elites;
  const evolve::Measures measures = evolve::Measures::parse({"measures", "neurons by 2"});
  evolve::Noise noise;
  const Goal goal{};
  evolve::EliteMap map{elites, 4, measures, noise, goal};
};

TEST_F(EliteMapTest, AFewLuckyLivesDoNotBeatManyGoodOnes) {
  noise.add(0.04, 0);  // One life's error varies by 0.2.
  map.admit(elite(2, 0.30F, 25));
  EXPECT_TRUE(map.mayWin(elite(3, 0.27F)));
  EXPECT_FALSE(map.admit(elite(3, 0.27F)));
  EXPECT_TRUE(map.admit(elite(3, 0.27F, 16)));
  EXPECT_EQ(errors(), std::vector{0.27F});
}

TEST_F(EliteMapTest, DropsItsWorstWhenFullAndLeavesTheDominatedOffItsFront) {
  for (const auto& [neurons, error] :
       {std::pair(8.0F, 0.1F), {0, 0.5F}, {4, 0.3F}, {2, 0.9F}, {6, 0.4F}, {10, 0.8F}})
    map.admit(elite(neurons, error));
  EXPECT_EQ(errors(), (std::vector{0.5F, 0.3F, 0.4F, 0.1F}));
  EXPECT_EQ(map.front(), (std::vector<const evolve::Elite*>{elites.data(), &elites[1], &elites[3]}));
}

TEST(Measures, PutValuesInTheCellsThatAPersonWould) {
  const auto measures = evolve::Measures::parse({"measures", "['peak(apt0, 1..9)', 'GENES BY 3']"});
  EXPECT_EQ(measures.text(), "peak(apt0, 1..9),genes by 3");
  const evolve::Measure &level = measures.list[0], &count = measures.list[1];
  EXPECT_EQ(level.startOf(level.cellOf(0.7F)), 0.7);
  EXPECT_EQ(level.startOf(level.cellOf(-0.01F)), -0.1);
  EXPECT_EQ(count.startOf(count.cellOf(5.6F)), 6);
  EXPECT_EQ(count.startOf(count.cellOf(std::nullopt)), std::nullopt);
}

TEST(Measures, ReadWhatAProbeSaw) {
  const auto measures = evolve::Measures::parse({"measures", "fitness"});
  const Claim& probe = *measures.list[0].probe();
  const auto readingOf = [&](Claim::Reading seen) {
    LifeFindings findings;
    findings.add(probe, {seen, {1}});
    return evolve::Measure::readingOf(findings.values.front());
  };
  for (const double value : {0.0, -2.5, 1e-9, 0.123456789, 123456.0})
    EXPECT_EQ(readingOf({value}), static_cast<float>(value));
  EXPECT_EQ(readingOf({1e300}), std::nullopt);
  EXPECT_EQ(readingOf({{}, "no step was scored"}), std::nullopt);
}

}  // namespace
}  // namespace neurula::testing
