// A life that is stopped and revived must go on as if nothing had happened.
#include <gtest/gtest.h>

#include "compiler/ir/optimise.hpp"
#include "runtime/world/inspection.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

void expectSeamless(const ir::Genome& genome, const std::shared_ptr<const World>& world, uint64_t seed,
                    uint64_t pause) {
  SCOPED_TRACE(fmt::format("seed {}, paused at {}\n{}\n{}", seed, pause, print(genome), toToml(*world)));
  const auto engine = makeEngine(EngineKind::Interpreter);
  const Executable executable(optimise(genome, ir::Observed::State), *engine, *world, 1);
  Nursery nursery{Venue(world)};
  const Outcome expected = nursery.live(executable, seed);
  const Snapshot end = nursery.organism().snapshot();

  const auto shorter = std::make_shared<World>(*world);
  shorter->steps = pause;
  Inspection firstPart(genome, Venue(shorter), *engine);
  Bookmark bookmark;
  firstPart.live(seed, {.bookmark = &bookmark});
  const Anatomy anatomy = firstPart.organism().anatomy();

  Bookmark copy = bookmark;
  EXPECT_EQ(nursery.live(executable, seed, {.bookmark = &copy}, &anatomy), expected);
  EXPECT_TRUE(nursery.organism().snapshot() == end);
  Inspection secondPart(genome, Venue(world), *engine);
  EXPECT_EQ(secondPart.live(seed, {.bookmark = &bookmark}, &anatomy), expected);
  EXPECT_TRUE(secondPart.organism().snapshot() == end);
}

TEST(Anatomy, CarriesARandomLifeOn) {
  Random random = randomFor(5);
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
    const auto mortality = [&] { return random.chance(0.3) ? Mortality::Mortal : Mortality::Immortal; };
    const std::shared_ptr<const World> world = randomWorld(random, mortality());
    const ir::Genome genome = randomGenome(random, 30, mortality());
    expectSeamless(genome, world, trial, random.below(world->steps + 1));
  }
}

TEST(Anatomy, CarriesAClosedLoopOn) {
  const ir::Genome genome = genomeOf("NOC -> GDR[spt3] GRA[apt0]\nADD[eNT] -> EXT");
  const auto world = worldOf("task.name = 'cart-pole'");
  for (const uint64_t pause : {30, 61, 62, 63, 100}) expectSeamless(genome, world, 1, pause);
}

TEST(GeneActivity, KnowsWhichGeneGaveBirthToACell) {
  const ir::Genome genome = genomeOf(R"(
    NOC -> PRD[ip0]
    SUP[acpt1] -> SPL[acpt0]
    SUP[cpt] NNY[ip0] -> SPL[acpt0]
    SUP[cpt] NNY[ip0] -> SPL[acpt0]
  )");
  Inspection inspection(genome, Venue(worldOf("")), *makeEngine(EngineKind::Interpreter));
  ASSERT_EQ(inspection.live(0, {}).neurons, 3);
  EXPECT_FALSE(inspection.activity().birthOf(0));
  EXPECT_EQ(inspection.activity().birthOf(1).value().gene, 2);
  EXPECT_EQ(inspection.activity().birthOf(2).value().gene, 3);
}

}  // namespace
}  // namespace neurula::testing
