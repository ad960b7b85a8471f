// Segmented tissues, and the tasks for any size.
#include <gmock/gmock.h>

#include <bit>
#include <functional>
#include <set>

#include "compiler/ir/optimise.hpp"
#include "evolve/variation/variation.hpp"
#include "runtime/tasks/array_tasks.hpp"
#include "runtime/tasks/built_in_tasks.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::ThrowsMessage;

/// Writes down each scored row of a task, with each array as a number whose lowest bit is the first segment.
class RowRecorder final : public Agent {
 public:
  RowRecorder(std::string_view name, uint32_t segments, uint64_t seed)
      : RowRecorder(makeBuiltInTask(name)->withSegments(segments), seed) {}

  std::set<std::vector<uint64_t>> rows;

 private:
  RowRecorder(const std::shared_ptr<const Task>& task, uint64_t seed)
      : Agent(task.get(), task->length(), task->sensors()), segments_(task->segmentation().segments) {
    dynamic_cast<const OpenLoopTask&>(*task).present(*this, seed);
  }

  void advance(const Stimulus& stimulus, uint64_t /*steps*/) override {
    if (stimulus.expected.empty()) return;
    std::vector<uint64_t> row;
    for (const auto bits : {stimulus.inputs, stimulus.expected}) {
      for (size_t i = 0; i < bits.size(); ++i) {
        if (i % segments_ == 0) row.push_back(0);
        row.back() |= static_cast<uint64_t>(bits[i]) << i % segments_;
      }
    }
    rows.insert(row);
  }

  uint32_t segments_;
};

TEST(Segments, PlaceArraysBesideThreeColumnsOfNeurons) {
  const auto world = worldOf(
      "tissue = {segments = 2, sensors = ['a', 'b'], lone_actuator = true}\nchemistry.reward_sensor = true");
  std::vector<std::string> cells;
  for (const auto& [type, position] : world->tissue.founders())
    cells.push_back(fmt::format("{} {},{}", spell(type), position.x, position.y));
  EXPECT_THAT(cells,
              ElementsAre("spt0 0,2", "spt0 0,7", "spt1 1,2", "spt1 1,7", "apt0 5,7", "rpt 3,0", "cpt 3,5"));
  EXPECT_THAT(world->sensorNames, ElementsAre("a[0]", "a[1]", "b[0]", "b[1]"));
  EXPECT_EQ(world->nameOf(ir::Operand(ir::Kind::SensorType, 1)), "b");
  EXPECT_EQ(world->periphery(), (ir::Periphery{2, 1, true, true, true, true}));
  EXPECT_EQ(world->tissue.chemistry.fieldDecay, 0.1F);
}

TEST(Segments, AgreeWithThePlainEvaluator) {
  Random random = randomFor(300);
  for (int trial = 0; trial < 60 && !HasFailure(); ++trial) {
    const Mortality mortality = trial % 3 == 0 ? Mortality::Mortal : Mortality::Immortal;
    const auto world = std::make_shared<LatticeWorld>(*randomSegmentedWorld(random, 6, mortality));
    if (trial % 4 == 0) world->tissue.adultAt = random.below(30);
    expectAgreement(randomGenome(random, 20, mortality, Notation::Full), world, trial);
  }
}

TEST(Segments, AgreeWithThePlainEvaluatorWhereManyChunksComeToRest) {
  const auto world = worldOf(R"(
    tissue = {segments = 45, sensors = 1, lone_actuator = true}
    chemistry.field_decay = 0.4
    task.phase = [{steps = 230}, {rows = [{steps = 15, "spt0[41]" = 1}, {steps = 10}]}])");
  const std::string chain = "-> SPL[cpt] GDR[spt0] GDR[axis, 5]\nADD[@spt0] ADD[@cpt] -> EXT\n";
  expectAgreement(genomeOf(chain + "ADD[@cpt] MUL[0.1] -> GRA[apt0] GDR[axis, 1]"), world, 0);
}

TEST(Segments, HashRangesAndTheirOrder) {
  std::set<uint64_t> hashes;
  for (const char* cones : {"GDR[axis]", "GDR[axis, 4]", "GDR[axis, 5]", "GDR[axis, 4] GDR[axis, 5]",
                            "GDR[axis, 5] GDR[axis, 4]"})
    EXPECT_TRUE(hashes
                    .insert(canonicalHash(
                        optimise(genomeOf(fmt::format("ADD[0.5] -> {}", cones)), ir::Observed::State)))
                    .second)
        << cones;
}

TEST(Segments, MutationsKeepRangesOnCones) {
  Random random = randomFor(301);
  for (int trial = 0; trial < 200; ++trial) {
    const ir::Genome mutant =
        evolve::mutated(randomGenome(random, 6, Mortality::Mortal, Notation::Full), {2, 2}, 10, random);
    ASSERT_EQ(ir::decode(encode(mutant)), mutant) << print(mutant);
  }
}

TEST(ArrayTasks, AskForTheirFunctionsAtEverySize) {
  using Row = const std::vector<uint64_t>&;
  for (const uint32_t n : {1, 2, 3, 4, 5, 8, 33}) {
    const uint64_t all = (uint64_t{1} << n) - 1;
    const std::vector<std::pair<std::string, std::function<uint64_t(Row)>>> functions{
        {"copy-n", [](Row row) { return row[0]; }},
        {"xor-n", [](Row row) { return row[0] ^ row[1]; }},
        {"adder-n", [&](Row row) { return (row[0] + row[1]) & all; }},
        {"any-n", [](Row row) { return row[0] != 0; }},
        {"all-n", [&](Row row) { return row[0] == all; }},
        {"majority-n", [&](Row row) { return std::popcount(row[0]) > n / 2.0; }},
        {"parity-n", [](Row row) { return std::popcount(row[0]) % 2; }}};
    for (const auto& [name, function] : functions)
      for (Row row : RowRecorder(name, n, n).rows)
        EXPECT_EQ(row.back(), function(row)) << name << " at " << n;
  }
}

TEST(ArrayTasks, ShowEveryRowOfFewBitsAndTheHardRowsOfMany) {
  EXPECT_EQ(RowRecorder("parity-n", 4, 0).rows.size(), 16);
  EXPECT_EQ(RowRecorder("xor-n", 2, 0).rows.size(), 16);
  EXPECT_NE(RowRecorder("parity-n", 32, 0).rows, RowRecorder("parity-n", 32, 1).rows);
  std::set<int> ones;
  for (const auto& row : RowRecorder("majority-n", 32, 0).rows) ones.insert(std::popcount(row[0]));
  EXPECT_THAT(ones, IsSupersetOf({0, 1, 16, 17, 31, 32}));
  EXPECT_THAT(RowRecorder("adder-n", 32, 0).rows, Contains(ElementsAre(0xFFFF'FFFF, 1, 0)));
}

TEST(ArrayTasks, GiveTheSameWorldAtAnotherSize) {
  const auto world = worldOf("task.name = 'parity-n'\nchemistry.emission = 0.2\ninjury = [{share = 0.5}]");
  const auto larger = asLattice(*world->withSegments(9));
  EXPECT_EQ(larger->steps, 2 * (66 + 16 * 50));
  EXPECT_EQ(larger->tissue.injuries.front().step, 66 + 16 * 50);
  EXPECT_EQ(larger->tissue.chemistry, world->tissue.chemistry);
  EXPECT_EQ(larger->periphery(), world->periphery());
  EXPECT_EQ(toToml(*worldOf(toToml(*world))->withSegments(9)), toToml(*larger));
  EXPECT_EQ(worldOf("task.name = 'xor'")->withSegments(9), nullptr);
  EXPECT_THROW(world->withSegments(820), Error);
}

TEST(ArrayColumns, GiveATissueItsSegments) {
  const auto world = worldOf(R"(
    tissue.sensors = ["Left"]
    task.table = "apt0;LEFT [1];spt0[0]\n1;0;0,5")");
  EXPECT_EQ(toCsv(*world->task->rows(), false), "spt0[0],spt0[1],apt0\n0.5,0,1\n");
  EXPECT_EQ(world->tissue.segmentation, (Segmentation{2, true}));
  EXPECT_EQ(world->withSegments(3), nullptr);
  EXPECT_EQ(worldOf(toToml(*world))->tissue, world->tissue);
}

TEST(ArrayColumns, AreRefusedWithTheCause) {
  const auto refuses = [](const std::string& toml, const std::string& message) {
    EXPECT_THAT([&] { worldOf(toml); }, ThrowsMessage<Error>(HasSubstr(message))) << toml;
  };
  const auto table = [](std::string_view header) {
    return fmt::format("task.table = \"{}\\n0,0,0\"\n", header);
  };
  refuses(table("spt0[0],spt0[2],apt0"), "no column for the sensor `spt0[1]`");
  refuses(table("spt0[0],spt1,apt0"), "`spt1` has no segment");
  refuses(table("spt0[0],apt0,apt1"), "`apt0` has no segment");
  refuses(table("spt0[0],spt0[0],apt0"), "twice");
  refuses(table("spt0[0],spt0[900],apt0"), "limit");
  refuses(table("spt0[0],spt0[1],apt0") + "tissue.segments = 3", "columns are for 2 segments");
  refuses("task.name = 'xor'\ntissue.segments = 3", "the task has no arrays");
  refuses("task.name = 'xor-n'\ntissue.size = '12x12'", "leave out `size`");
}

}  // namespace
}  // namespace neurula::testing
