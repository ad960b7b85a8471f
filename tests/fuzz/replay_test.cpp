#include <gtest/gtest.h>

#include "tests/fuzz/targets.hpp"
#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

class Fuzz : public ::testing::TestWithParam<const FuzzTarget*> {};

TEST_P(Fuzz, AcceptsItsSeeds) {
  const std::vector<std::string> seeds = GetParam()->seeds();
  EXPECT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) EXPECT_NO_THROW(GetParam()->take(seed)) << seed;
}

INSTANTIATE_TEST_SUITE_P(Targets, Fuzz, ::testing::ValuesIn(kFuzzTargets),
                         [](const auto& each) { return std::string(each.param->name); });

}  // namespace
}  // namespace neurula::testing
