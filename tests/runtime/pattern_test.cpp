#include "runtime/tasks/pattern.hpp"

#include <gmock/gmock.h>

#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Pattern, ScoresTheShareOfSitesThatAreRightAndEachRegion) {
  // The stem cell stands at (2, 1), and fills the six sites around it.
  const auto world = worldOf(R"(task.pattern = """
    . 0 0 . ?
     . 0 C 0 ?
    . . 0 1 ?
  """)");
  const LatticeExecutable executable(genomeOf("SUP[cpt] -> SPL[acpt0]"), *makeEngine(EngineKind::Interpreter),
                                     *world, 1);
  CaseErrors errors;
  errors.reset(world->task->situations(), 1);
  const Outcome outcome = LatticeSimulator(world).live(executable, 0, {.errors = &errors});
  EXPECT_EQ(outcome.fitness, 9.0 / 12);
  EXPECT_FALSE(world->goal.passes(outcome));
  std::vector<float> regions;
  for (const MeanError& error : errors.cases) regions.push_back(error.value());
  EXPECT_THAT(regions, ElementsAre(0, 0.25F, 1, 0, 0, 1));
}

TEST(Pattern, TellsASearchItsTypesAndKeepsItsDrawing) {
  const auto world = worldOf("task.name = 'french-flag'");
  EXPECT_EQ(world->tissue.size, (Size{12, 18}));
  EXPECT_EQ(world->pattern()->types().size(), 3);
  EXPECT_TRUE(world->periphery().isToBeFilled);
  EXPECT_TRUE(world->isScored());
  EXPECT_EQ(toToml(*worldOf(toToml(*world))), toToml(*world));
}

TEST(Pattern, NamesWhatIsWrongWithADrawing) {
  for (const auto& [drawing, message] :
       {std::pair("00\n\n0", "row 2 of the pattern has 1 site, and the first has 2"),
        {"0é", "row 1 of the pattern has `é`"},
        {"??\n", "no site to score"}})
    EXPECT_THAT([text = drawing] { PatternTask(text, {}); }, ThrowsMessage<Error>(HasSubstr(message)));
}

}  // namespace
}  // namespace neurula::testing
