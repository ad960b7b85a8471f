#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/data/cells.hpp"
#include "runtime/data/data_task.hpp"
#include "runtime/data/scale.hpp"
#include "support/random.hpp"
#include "tests/support/helpers.hpp"
#include "toolchain/measure/predict.hpp"

namespace neurula::testing {
namespace {

std::vector<double> numbersIn(const std::string& csv) {
  const DataTable table = readTable(sourceOf(csv), {{"x"}});
  return table.numbersOf(table.column("x"));
}

/// Rows with two numbers and a colour. The target `kind` has three classes, and `size` is a number.
std::string madeUpRows(size_t count) {
  Random random(5, Random::Purpose::Search);
  std::string csv = "a,b,colour,kind,size\n";
  for (size_t row = 0; row < count; ++row) {
    const float a = 100 * random.unit();
    const float b = random.unit() - 3;
    csv += fmt::format("{},{},{},k{},{}\n", a, b, random.pick(std::array{"red", "green", "blue"}),
                       static_cast<int>(a / 34), 2 * a + 9 * b);
  }
  return csv;
}

std::shared_ptr<const LatticeWorld> dataWorld(std::string_view keys, size_t rows) {
  return worldOf(fmt::format("[task]\n{}\ndata = '''\n{}'''", keys, madeUpRows(rows)));
}

/// It has a neuron for each of the first `actuators`, and the last has memory.
ir::Genome genomeForData(int actuators) {
  std::string genes = "NOC -> PRD[ip0]\nNOC -> GDR[spt0] GDR[spt1]\n";
  for (int index = 0; index < actuators; ++index)
    genes += fmt::format(
        "SUP[cpt] NNY[ip0] -> SPL[acpt{0}]\nSUP[acpt{0}] -> GRA[apt{0}]\nSUP[acpt{0}] ADD[@spt{1}] -> "
        "EXT[0.{2}]\n",
        index, index % 2, 9 - index);
  return genomeOf(genes + "ADD[eNT] -> PRD[ip1]\nSUP[acpt2] ADD[ip1] -> EXT[0.2]\n");
}

TEST(Data, NumbersAreReadAsPeopleWriteThem) {
  const std::vector<std::pair<std::string, double>> numbers{{"-1.5e3", -1500},
                                                            {"+2", 2},
                                                            {"1,5", 1.5},
                                                            {"1.234.567", 1234567},
                                                            {"1,234.5", 1234.5},
                                                            {"12 %", 12},
                                                            {"-$3.50", -3.5},
                                                            {"1 234,5 €", 1234.5},
                                                            {"\u22124", -4},
                                                            {"0,125", 0.125},
                                                            {"(1,234.50)", -1234.5},
                                                            {"$ (7)", -7},
                                                            {"$1,250", 1250},
                                                            {"R$ 2,5", 2.5}};
  for (const auto& [text, value] : numbers)
    EXPECT_EQ(WrittenNumber::parse(text).value_or(WrittenNumber()).value, value) << text;
  for (const char* text : {"", "-", "inf", "1e999", "1.2.3", "12,34,5", "1 2", "2020-01-02", "--1", "5 cm",
                           "1O", "(-1)", "(555) 123", "$5%"})
    EXPECT_FALSE(WrittenNumber::parse(text)) << text;
}

TEST(Data, AMarkBeforeThreeDigitsFollowsTheRestOfItsFile) {
  EXPECT_EQ(numbersIn("x;y\n1.250;0,5\n7;1"), (std::vector<double>{1250, 7}));
  EXPECT_EQ(numbersIn("x;y\n1,250;0\n7;1"), (std::vector<double>{1.25, 7}));
  EXPECT_EQ(numbersIn("x,y\n\"1,250\",0.5\n7,1"), (std::vector<double>{1250, 7}));
  EXPECT_EQ(numbersIn("x,y\n1.250,0\n7,1"), (std::vector<double>{1.25, 7}));
  EXPECT_THROW(numbersIn("x;y\n1.250;0\n7;1"), Error);
  EXPECT_THROW(numbersIn("x,y\n\"1,250\",0\n7,1"), Error);
}

TEST(Data, EachPartHasItsShareOfEveryClass) {
  std::vector<double> classes(1001, 0);
  std::fill_n(classes.begin(), 100, 1);
  classes.back() = 2;
  std::vector<Split::Row> table;
  for (uint32_t row = 0; row < classes.size(); ++row) table.push_back({row, classes[row], row});
  const Split split = Split::draw(table, true, 0.25, 7);
  const auto rare = [&](const std::vector<uint32_t>& rows) {
    return std::ranges::count(rows, 1, [&](uint32_t row) { return classes[row]; });
  };
  EXPECT_EQ(rare(split.holdout), 25);
  EXPECT_EQ(rare(split.validation), 15);
  EXPECT_EQ(rare(split.fitted), 60);
  EXPECT_EQ(split.fitted.back(), 1000) << "a class of one row is fitted";

  std::vector<uint32_t> all, expected(classes.size());
  std::ranges::merge(split.training, split.holdout, std::back_inserter(all));
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(all, expected);
  std::ranges::reverse(table);
  EXPECT_EQ(Split::draw(table, true, 0.25, 7).holdout, split.holdout);
  EXPECT_NE(Split::draw(table, true, 0.25, 8).holdout, split.holdout);
}

TEST(Data, EqualRowsAreSharedOutAmongTheParts) {
  std::string csv = "a,b,y\n";
  for (int row = 0; row < 400; ++row) csv += fmt::format("{},{},{}\n", row % 2, row / 2 % 2, row % 2);
  const DataOptions options{.target = "y"};
  const DataSet data(DataSet::read(sourceOf(csv), options), options);
  for (uint32_t kind = 0; kind < 4; ++kind)
    EXPECT_GT(std::ranges::count(data.split().holdout, kind, [](uint32_t row) { return row % 4; }), 15);
}

TEST(Data, AScaleResistsOutliersAndSkewAndKeepsTheOrderBeyondItself) {
  std::vector<double> even(100), skewed;
  std::iota(even.begin(), even.end(), 0);
  for (double value = 1; skewed.size() < 100; value *= 1.2) skewed.push_back(value);
  even.push_back(1e9);
  EXPECT_EQ(scaleForInput(even), (std::vector<double>{0, 99}));
  EXPECT_EQ(scaleForTarget(even), (std::vector<double>{0, 99}));

  const ColumnEncoding column{.scale = scaleForInput(skewed)};
  EXPECT_NEAR(column.inputLevel(skewed[25]), 0.3, 0.05);
  EXPECT_NEAR(column.inputLevel(skewed[50]), 0.5, 0.05);
  float last = 0;
  for (const double value : {-1e3, -10.0, 0.0, 1.0, 50.0, 1e6, 1e8, 1e9, 1e10}) {
    EXPECT_GT(column.inputLevel(value), last) << value;
    last = column.inputLevel(value);
  }
  EXPECT_LT(last, 1);
}

TEST(Data, HeldOutRowsDecideNothingOfTheEncoding) {
  DataOptions options{.target = "kind", .seed = 3};
  const auto table = std::make_shared<DataTable>(*DataSet::read(sourceOf(madeUpRows(80)), options));
  const DataSet before(table, options);
  const auto changed = std::make_shared<DataTable>(*table);
  changed->columns[2].labels.emplace_back("pink");
  for (const uint32_t row : before.split().holdout) {
    changed->columns[0].numbers[row] += 40;
    changed->columns[2].codes[row] = 3;
  }
  options.listed =
      std::make_shared<ListedRows>(ListedRows{before.split().validation, before.split().holdout});
  const DataSet after(changed, options);
  const std::vector<uint32_t>& training = before.split().training;
  EXPECT_EQ(after.split().training, training);
  EXPECT_EQ(after.encode(training).values, before.encode(training).values);
  EXPECT_NE(after.encode(after.split().holdout).values, before.encode(before.split().holdout).values);
}

TEST(Data, ColumnsFromAProgramGiveTheSameWorldAsTheirFile) {
  const std::vector<std::string> labels{"x'''", "a, \"b\"", "x'''", "a, \"b\"", "", "x'''"};
  const DataTable table{
      {DataColumn::ofNumbers("größe", {1e-9, 2.5, NAN, 1e20, 7, 1.125}), DataColumn::ofTexts("=y", labels)}};
  const LatticeWorld world = resolveLattice({.task = TaskSource::ofData(std::make_shared<DataTable>(table)),
                                             .data = {.target = "=y"},
                                             .isForSearch = true},
                                            {});
  const std::shared_ptr<const LatticeWorld> again = worldOf(world.toToml(""));
  EXPECT_EQ(again->toToml(""), world.toToml(""));
  EXPECT_EQ(again->task->rows()->values, world.task->rows()->values);
  EXPECT_FALSE(again->dependsOnSeed());
}

TEST(Data, LanesAndSingleStepsGiveTheSameBits) {
  for (const char* target : {"kind", "size"}) {
    const auto world = dataWorld(fmt::format("target = '{}'\nseed = 1", target), 500);
    const uint32_t actuators = world->tissue.actuators;
    const LatticeExecutable executable(genomeForData(static_cast<int>(actuators)),
                                       *makeEngine(EngineKind::Interpreter), *world, 1);
    LatticeSimulator simulator(world);
    CaseErrors inLanes, inSteps;
    inLanes.reset(size_t{50} * actuators, actuators);
    inSteps.reset(size_t{50} * actuators, actuators);
    OutputRecorder observer;
    const Outcome fast = simulator.live(executable, 11, {.errors = &inLanes});
    const Outcome slow = simulator.live(
        executable, 12, {.observers = std::array<Observer*, 1>{&observer}, .errors = &inSteps});
    EXPECT_TRUE(inLanes.totals.outputVaried);
    EXPECT_EQ(fast, slow) << target;
    EXPECT_EQ(inLanes.totals, inSteps.totals) << target;
    EXPECT_EQ(inLanes.cases, inSteps.cases) << target;
  }
}

TEST(Data, ALifesMeasuresAreThoseOfItsPredictions) {
  const std::unique_ptr<Engine> engine = makeEngine(EngineKind::Interpreter);
  for (const char* target : {"kind", "size"}) {
    const auto world = dataWorld(fmt::format("target = '{}'\nseed = 1", target), 400);
    const DataSet& data = *dataSetOf(*world);
    const ir::Genome genome = genomeForData(static_cast<int>(world->tissue.actuators));
    const std::vector<double> predicted =
        predict(genome, *world, readTable(sourceOf(madeUpRows(400)), {}), *engine).values;
    const auto scoreOf = [&](const std::vector<uint32_t>& rows) {
      std::vector<double> some;
      for (const uint32_t row : rows) some.push_back(predicted[row]);
      return data.score(rows, some);
    };
    const auto live = [&](const std::shared_ptr<const World>& where) {
      return scoresOf(std::array{Candidate{genome, where}}, {}, *engine, 1).front().outcome;
    };
    const Outcome whole = live(world);
    EXPECT_NEAR(whole.measures[DataTask::kScore], scoreOf(data.split().training), 1e-9);
    EXPECT_NEAR(whole.measures[DataTask::kValidationScore], scoreOf(data.split().validation), 1e-9);
    EXPECT_EQ(scoreHoldout(genome, *world, *engine).value().score, scoreOf(data.split().holdout));

    const Outcome fitted = live(world->forSelection());
    EXPECT_EQ(fitted.scoredSteps, 240);
    EXPECT_NEAR(fitted.measures[DataTask::kScore], scoreOf(data.split().fitted), 1e-9);
    EXPECT_EQ(-world->forSelection()->merit(fitted), whole.measures[DataTask::kFittedError]);
  }
}

TEST(Data, TenNeuronsWireToEverySensorBeforeTheyAreAdult) {
  for (const int inputs : {4, 30, 64, 256}) {
    std::string csv, genes = "NOC -> PRD[ip0]\n";
    for (int row = -1; row < 40; ++row) {
      for (int input = 0; input < inputs; ++input) csv += row < 0 ? fmt::format("x{},", input) : "1,";
      csv += row < 0 ? "y\n" : fmt::format("c{}\n", row % 10);
    }
    for (int cell = 0; cell < 10; ++cell) {
      // A cell has only six neighbours, so the stem cell has five daughters and each of those has one.
      genes += fmt::format("SUP[{}] NNY[ip0] -> SPL[acpt{}]\nSUP[acpt{}] -> GRA[apt{}]",
                           cell < 5 ? "cpt" : fmt::format("acpt{}", cell - 5), cell, cell, cell);
      for (int input = 0; input < inputs; ++input) genes += fmt::format(" GDR[spt{}]", input);
      genes += '\n';
    }
    const auto world = worldOf(fmt::format("[task]\ntarget = 'y'\ndata = '''\n{}'''", csv));
    const Candidate candidate{genomeOf(genes), world};
    for (const Score& score : scoresOf({&candidate, 1}, {0, 3}, *makeEngine(EngineKind::Interpreter), 1))
      EXPECT_EQ(score.outcome.synapses, 10 * (inputs + 1)) << inputs << " inputs, seed " << score.seed;
  }
}

TEST(Data, TheGridIsTheDefaultOnlyWhereTheEdgeWillNotDo) {
  EXPECT_EQ(dataWorld("target = 'kind'", 20)->tissue.layout, Layout::Grid);
  EXPECT_EQ(worldOf("tissue.sensors = 30")->tissue.layout, Layout::Edge);
  EXPECT_EQ(worldOf("tissue = {sensors = 30, size = '20x20'}")->tissue.layout, Layout::Grid);
  EXPECT_EQ(worldOf("task = {target = 'apt0', holdout = 0, data = \"spt0,apt0\\n0.3,1\"}")->tissue.layout,
            Layout::Edge);
}

}  // namespace
}  // namespace neurula::testing
