#include <gmock/gmock.h>

#include "runtime/tasks/built_in_tasks.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(World, SaysWhereItIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[tissue", "test:1:8: error: this is not valid TOML"},
      {"[.]", "test:1:2: error: this is not valid TOML"},
      {"[tissue]\né = 1", "test:2:1: error: this is not valid TOML"},
      {"version = 2", "test:1:11: error: this release reads worlds of version 1 only"},
      {"[tisue]", "did you mean `tissue`?"},
      {"[tissue]\nsize = 12", "test:2:8: error: `12` is not a tissue's size"},
      {"[tissue]\nsize = '5000x2'", "over the limit of 4096x4096"},
      {"[tissue]\nsize = '4x2'\nsensors = 3",
       "test:2:8: error: `spt1` and `spt2` would both stand at (0, 1)"},
      {"[tissue]\nsensors = -1", "test:2:11: error: `sensors` must be a whole number"},
      {"[tissue]\nsensors = ['a', 'A']", "test:2:17: error: the name `A` is taken"},
      {"[tissue]\nsensors = ['spt1', 'b']", "the name `spt1` is taken"},
      {"[tissue]\nsensors = ['=1+1']", "is not a name"},
      {"[chemistry]\ndifusion = 0.1", "did you mean `diffusion`?"},
      {"[chemistry]\ndiffusion = 0.5", "test:2:1: error: `diffusion` cannot be `0.5`"},
      {"[chemistry]\nreward_sensor = 1", "give `true` or `false`"},
      {"[task]\nname = 'xro'", "test:2:8: error: there is no built-in task `xro`"},
      {"tissue.sensors = 1\ntask.name = 'xor'", "needs 2 sensors and 1 actuator, but the world has 1 and 1"},
      {"[task]\nschedule = 'nowhere.csv'", "test:2:12: error: there is no file nowhere.csv"},
      {"[task]\nschedule = '''\nspt0\n0\n7\n'''", "test:5:1: error: the column `spt0` has `7`"},
      {"[[task.phase]]\nname = 'a'", "test:1:1: error: a phase has either a list of `rows`, or `steps`"},
      {"task.phase = [{rows = [{bel = 1}]}]\ntissue.sensors = ['bell']", "did you mean `bell`?"},
      {"task.phase = [{rows = [{spt0 = 2}]}]", "test:1:32: error: `spt0` must be a number from 0 to 1"},
      {"task.phase = [{name = 'a', steps = 1}, {name = 'a', steps = 1}]", "there is already a phase `a`"},
      {"task.phase = [{steps = 3_000_000_000, repeat = 2}]", "passes the limit of 4,000,000,000 steps"},
      {"[[injury]]\nshare = 0.5", "an injury needs a `step`"},
      {"[[injury]]\nstep = 1\ntype = 'spt0'", "test:3:8: error: an injury's `type` must be a neuron's"},
      {"[[injury]]\nstep = 1\nx = [5, 2]", "this range ends before it starts"},
      {"[[scenario]]", "a scenario needs a `name`"},
      {"[expect]\nthat = 'fitness > 0'", "start each with `[[expect]]`"},
      {"[[expect]]\nname = 'x'", "this expects nothing"},
      {"[[expect]]\nthat = '1 > 0'", "this claim measures nothing"},
      {"[[expect]]\nthat = 'fitnes > 0'", "did you mean `fitness`?"},
      {"[[expect]]\nthat = 'fitness = 1'", "test:2:8: error: expected one of"},
      {"[[expect]]\nthat = 'fitness > 0'\nscenario = 'x'", "test:3:12: error: the world has no scenario `x`"},
      {"[[expect]]\nthat = 'fitness > 0'\nshare = 95", "`share` must be"},
  };
  for (const auto& entry : cases)
    EXPECT_THAT([&] { worldOf(entry.first); }, ThrowsMessage<Error>(HasSubstr(entry.second)));
}

TEST(World, ReadsASettingStraightToFloat32) {
  // By way of a double this would round to the midpoint between two floats, and then down.
  EXPECT_EQ(worldOf("chemistry.max_weight = 1.00000005960464477539062500001")->tissue.chemistry.maxWeight,
            1.0000001F);
}

TEST(World, LetsAScenarioOverrideIt) {
  const WorldFile file = parseWorldFile(sourceOf(R"(
    chemistry = { emission = 0.2, diffusion = 0.1 }
    task = { name = "xor", steps = 5 }
    [[scenario]]
    name = "other"
    chemistry.emission = 0.3
    task.name = "majority"
  )"),
                                        {});
  EXPECT_EQ(resolveLattice(file.setupFor(""), {}).steps, 5);
  const LatticeWorld other = resolveLattice(file.setupFor("other"), {});
  EXPECT_EQ(other.tissue.chemistry, (Chemistry{.diffusion = 0.1F, .emission = 0.3F}));
  EXPECT_EQ(other.tissue.sensors, 3);
  EXPECT_EQ(other.steps, 124);
}

TEST(World, ReadsBackWhatItWrites) {
  Random random = randomFor(0);
  std::vector<std::shared_ptr<const LatticeWorld>> worlds{
      worldOf("tissue.sensors = ['bell']\ntask.steps = 7")};
  for (const std::string& name : builtInTaskNames())
    worlds.push_back(worldOf(fmt::format("task.name = '{}'", name)));
  while (worlds.size() < 50) worlds.push_back(randomWorld(random, Mortality::Mortal));
  for (const auto& world : worlds) {
    const std::shared_ptr<const LatticeWorld> copy = worldOf(toToml(*world));
    EXPECT_EQ(copy->tissue, world->tissue);
    EXPECT_EQ(copy->steps, world->steps);
    EXPECT_EQ(toToml(*copy), toToml(*world));
  }
}

TEST(Grid, FindsEachPositionAgain) {
  for (const Size size : {Size{1, 1}, Size{12, 12}, Size{5, 7}, Size{40, 2}}) {
    const Grid grid(size);
    for (uint32_t y = 0; y < size.height; ++y)
      for (uint32_t x = 0; x < size.width; ++x) EXPECT_EQ(grid.position(grid.site({x, y})), (Position{x, y}));
  }
}

}  // namespace
}  // namespace neurula::testing
