#include <gmock/gmock.h>

#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string normalised(const std::string& csv, const PortNames& sensors = {}) {
  return Schedule(readRows(*sourceOf(csv), RowsKind::Schedule, sensors, {})).toToml();
}

TEST(Schedule, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = normalised("steps,spt0,spt1,apt0\n60,0,0.5,\n3,1,0,1\n");
  EXPECT_EQ(clean, "schedule = '''\nsteps,spt0,spt1,apt0\n60,0,0.5,\n3,1,0,1\n'''\n");
  for (const char* variant : {
           "\uFEFFsteps,spt0,spt1,apt0\r\n60,0,0.5,\r\n3,1,0,1",
           "steps,spt0,spt1,apt0\r60,0,0.5,\r3,1,0,1\r",
           "steps;spt0;spt1;apt0\n60;0;0,5;\n3;1;0;1\n",
           "steps\tspt0\tspt1\tapt0\n60\t0\t0.5\t\n3\t1\t0\t1\n",
           "\"steps\",\"spt0\",\"spt1\",\"apt0\"\n\"60\",\"0\",\"0,5\",\"\"\n\"3\",\"1\",\"0\",\"1\"\n",
           "My trial, steps, and so on\n,,,\n\nsteps,spt0,spt1,apt0\n\n60,0,0.5,\n,,,\n3,1,0,1\n\n",
           "APT0, Spt1 ,STEPS,spt0\n,.5,60.0,-0\nTRUE,false,3,+1\n",
           ",steps,spt0,spt1,apt0,\n,60,0,5e-1\n,3,1,0,1,\n",
           ",steps,spt0,spt1,apt0\n0,60,0,0.5,\n1,3,1,0,1\n",
           "\"\",\"steps\",\"spt0\",\"spt1\",\"apt0\"\n\"rest\",60,0,0.5,NA\n\"2\",3,1,0,1\n",
           ",Unnamed: 0,steps,spt0,spt1,apt0\n0,a,60,0,0.5,nan\n0,b,3,1,0,1\n",
           "steps,spt0,spt1,apt0\n60,1e-60,0.5,#N/A\n3,1.0000001,-5.9604645e-08,1\n",
           "\"Two\r\nlines\"\r\n\"steps\r\n\",\"spt\r\n0\",spt1,apt0\r\n60,0,0.5,\r\n3,1,0,1\r\n",
           "2024,,,\n\"An open quote\nsteps,spt0,spt1,apt0\n60,0,0.5,\n3,1,0,1\n",
       })
    EXPECT_EQ(normalised(variant), clean) << variant;
  EXPECT_EQ(normalised("steps,Food,bell,apt0\n60,0.5,0,\n3,0,1,1\n", {{"bell", "food"}}), clean);
  EXPECT_EQ(
      normalised("steps,Dog food,\"Door\nbell\",apt0\n60,0.5,0,\n3,0,1,1\n", {{"door_bell", "dog_food"}}),
      clean);
}

TEST(Schedule, SaysWhereItIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"steps,spt0,atp0\n1,0,0", "test:1:12: error: unknown column `atp0`"},
      {"spt0,SPT0\n0,0", "test:1:6: error: the column `SPT0` is there twice"},
      {"spt1,apt0\n0,0", "test:1:1: error: there is no column for the sensor `spt0`"},
      {"spt0,apt0\n0,0\n1,1.5", "test:3:3: error: the column `apt0` has `1.5`"},
      {"spt0,apt0\nnan,0", "test:2:1: error: the column `spt0` has `nan`"},
      {"spt0,apt0\n,1", "test:2:1: error: the column `spt0` has no value"},
      {"spt0,apt0\n0,0,5", "test:2:5: error: `5` stands under no column's name"},
      {"steps;spt0\n1.000;0", "test:2:1: error: the column `steps` has `1.000`"},
      {"steps,spt0\n-1,0", "test:2:1: error: the column `steps` has `-1`"},
      {"steps,spt0\n3000000000,0\n3000000000,0", "test:3:1: error: the schedule passes the limit"},
      {"spt0,apt0\n1.001,0", "test:2:1: error: the column `spt0` has `1.001`"},
      {"spt0,apt0\n1e60,0", "test:2:1: error: the column `spt0` has `1e60`"},
      {"spt0,apt0\nNA,0", "test:2:1: error: the column `spt0` has `NA`"},
      {"Title\n0,0\nspt0,apt0\n1,1",
       "test:2:1: error: this row of values stands above the header, which is on line 3"},
      {"a,1,\n,spt0,apt0\nb,1,1", "test:1:1: error: this row of values stands above the header"},
      {"spt0,apt0\n0,1\nspt0,spt1,apt0\n1,1,1",
       "test:2:1: error: this row of values stands above the header"},
      {",spt0,apt0\n0,0,0\n0,1,1\n1,0,1",
       "test:1:1: error: the first column has values from 0 to 1, but no name"},
      {"spt0,apt0\n0,0\n\"0,1\n1,1", "test:3:1: error: a quote in this row is never closed"},
      {"spt0,apt0\n", "there are no rows"},
      {"0,1\n1,0", "no line is a header"},
      {"", "no line is a header"},
  };
  for (const auto& entry : cases)
    EXPECT_THAT([&] { normalised(entry.first); }, ThrowsMessage<Error>(HasSubstr(entry.second)));
}

TEST(Schedule, KnowsTheLineOfEachRow) {
  const Source embedded("world.toml", "Title\n\"spt0\n\",apt0\n0,1\n\n1,0\n", 10);
  EXPECT_THAT(readRows(embedded, RowsKind::TruthTable, {}, {}).lines, ::testing::ElementsAre(13, 15));
}

TEST(WorldFile, ReadsASettingInAnyFormOfNumber) {
  const Chemistry chemistry =
      worldOf("[chemistry]\nmax_weight = 0x10\nemission = 0b1\nrelaxation = 1e-60")->tissue.chemistry;
  EXPECT_EQ(chemistry.maxWeight, 16);
  EXPECT_EQ(chemistry.emission, 1);
  EXPECT_EQ(chemistry.relaxation, 0);
}

TEST(Source, FindsEachCharacterOfALongLineAgain) {
  std::string text = "first\n";
  for (int repeat = 0; repeat < 1000; ++repeat) text += "a\u00E9\u20AC\U0001F600";
  const Source source("test", text + "\nlast");
  for (uint32_t offset = 0; offset < text.size(); offset += characterLength(source.text().substr(offset)))
    ASSERT_EQ(source.offsetOf(source.locate(offset)), offset);
  EXPECT_EQ(source.offsetOf({2, 99'999}), text.size());
}

struct StimulusRecorder final : Observer {
  void observe(const Step& step) override {
    inputs += fmt::to_string(step.stimulus.inputs[0]);
    scored += step.reward ? 'x' : '.';
  }
  std::string inputs, scored;
};

StimulusRecorder stimuliOf(const std::string& toml, uint64_t seed = 0) {
  const std::shared_ptr<const LatticeWorld> world = worldOf(toml);
  StimulusRecorder recorder;
  LatticeSimulator(world).live(LatticeExecutable({}, *makeEngine(EngineKind::Interpreter), *world, 1), seed,
                               {std::array<Observer*, 1>{&recorder}});
  return recorder;
}

TEST(Schedule, IsCutShortOrHeldLongerBySteps) {
  const std::string task = "[task]\nschedule = \"steps,spt0,apt0\\n2,0,\\n2,1,1\"\n";
  EXPECT_EQ(stimuliOf(task + "steps = 3").scored, "..x");
  EXPECT_EQ(stimuliOf(task + "steps = 6").scored, "..xx..");
  EXPECT_EQ(stimuliOf(task + "steps = 6").inputs, "001111");
  EXPECT_EQ(stimuliOf("tissue.sensors = 1").inputs, std::string(200, '0'));
}

TEST(TruthTable, RepeatsAndShufflesItsRows) {
  const std::string task = "[task]\ntable = \"spt0,apt0\\n0,1\\n1,0\"\n";
  std::string scored(60, '.');
  for (int row = 0; row < 8; ++row) scored += ".....xxx";
  EXPECT_EQ(stimuliOf(task).scored, scored);
  EXPECT_EQ(std::ranges::count(stimuliOf(task).inputs, '1'), 4 * 8);
  EXPECT_EQ(stimuliOf(task, 1).inputs, stimuliOf(task, 1).inputs);
  EXPECT_NE(stimuliOf(task, 1).inputs, stimuliOf(task, 2).inputs);
  EXPECT_EQ(stimuliOf(task + "warmup = 1\nhold = 2\nscored = 1\nmin_rows = 2").scored, "..x.x");
}

}  // namespace
}  // namespace neurula::testing
