// Injuries that follow a table or fall by chance, and what tells regrowth from redundancy.
#include <gmock/gmock.h>

#include <set>

#include "tests/support/agreement.hpp"
#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

constexpr std::string_view kXorGenes = R"(
  NOC -> GDR[spt0] GDR[spt1] GRA[apt0] PRD[ip0]
  ADD[@spt0] SUB[@spt1] -> EXT
  ADD[@spt1] SUB[@spt0] -> EXT
)";

/// What was seen where the claim fails in a life of XOR that loses every `acpt0`.
std::optional<std::string> failureAfterInjury(const std::string& moreGenes, std::string_view claimText) {
  const auto world = worldOf("task.name = 'xor'\ninjury = [{type = 'acpt0'}]");
  const Claim claim = Claim::parse(claimText, {});
  const LifeQuery query{{&claim}};
  const auto executable =
      world->compile(genomeOf(std::string(kXorGenes) + moreGenes), *makeEngine(EngineKind::Interpreter), 1);
  std::array batch{LifeRequest{.executable = executable.get(), .query = &query}};
  world->makeSimulator({})->live(batch, nullptr);
  return batch.front().findings.failures.front();
}

TEST(Repair, IsZeroForASpareCell) {
  for (const char* claim : {"fitness == 1", "injured == 1", "regrown == 0", "repair == 0",
                            "low(neurons, before) == 2", "peak(neurons, after) == 1"})
    EXPECT_EQ(failureAfterInjury("SUP[cpt] NNY[ip0] -> SPL[acpt0]", claim), std::nullopt) << claim;
}

TEST(Repair, IsTheFitnessThatRegrowthSaves) {
  // The stem cell is silent, and keeps its six neighbours filled. Without them half of the later rows fail.
  for (const char* claim : {"fitness == 1", "injured == 6", "regrown == 6", "repair == 0.25"})
    EXPECT_EQ(failureAfterInjury("SUP[cpt] -> SPL[acpt0] INH", claim), std::nullopt) << claim;
}

TEST(Repair, ShowsATableTwiceWithARestBetween) {
  const auto world = worldOf("task = {name = 'xor', regrow = 25}\ninjury = [{share = 0.5}]");
  EXPECT_EQ(world->steps, 60 + 64 + 25 + 64);
  EXPECT_EQ(world->task->situations(), 8);
  EXPECT_EQ(world->tissue.injuries.front().step, 124);
  EXPECT_EQ(toToml(*worldOf(toToml(*world))), toToml(*world));
  EXPECT_THROW(worldOf("task.name = 'latch'\ninjury = [{share = 0.5}]"), Error);
}

TEST(Repair, DrawsAnInjurysStepFromTheSeed) {
  const auto world = worldOf("task = {name = 'xor', steps = 30}\ninjury = [{step = [10, 13], share = 0.5}]");
  std::set<uint32_t> steps;
  for (uint64_t seed = 0; seed < 50; ++seed) steps.insert(world->tissue.injuriesFor(seed).front().step);
  EXPECT_THAT(steps, ::testing::ElementsAre(10, 11, 12, 13));
  EXPECT_EQ(worldOf(toToml(*world))->tissue, world->tissue);
  expectAgreement(genomeOf(std::string(kXorGenes) + "ADD[0.3] -> SPL[cpt]"), world, 1);
}

}  // namespace
}  // namespace neurula::testing
