// The built-in control tasks: their definitions, and that every way of living them gives the same bits.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "compiler/ir/optimise.hpp"
#include "runtime/tasks/control_tasks.hpp"
#include "support/files.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using control::Dynamics;
using control::Episode;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

const Dynamics& dynamicsNamed(std::string_view name) {
  return *std::ranges::find(control::builtInDynamics(), name,
                            [](const Dynamics& each) { return each.rules.name; });
}

TEST(Control, SineAndCosineAreTheLibrarysToRounding) {
  Random random = randomFor(0);
  for (int trial = 0; trial < 10'000; ++trial) {
    const double angle = (2.0 * random.unit() - 1) * random.pick(std::array{1.0, 10.0, 1e6});
    ASSERT_THAT(control::sineAndCosine(angle),
                ElementsAre(DoubleNear(std::sin(angle), 1e-15), DoubleNear(std::cos(angle), 1e-15)))
        << angle;
  }
}

// Gymnasium 1.2.3 gave these, through the conversions of `neurula.Environment`.
TEST(Control, ActionsHaveTheResultsOfGymnasium) {
  struct Case {
    std::string_view task;
    std::vector<double> state;
    std::vector<float> outputs;
    std::vector<double> next;
    std::vector<float> inputs;
    double reward, terminates;
  };
  // clang-format off
  std::vector<Case> cases{
      {"acrobot", {0.05, -0.08, 0.02, 0.1}, {0.2, 0.2, 0.1},
       {0.059671522547, -0.081998701951, 0.074596354122, -0.11794189531},
       {0.9991101, 0.5298181, 0.99832, 0.4590466, 0.5029681, 0.4979143}, -1, 0},
      {"acrobot", {3, -2.9, 9, -20}, {0, 0.5, 1}, {-1.0334117472, -1.5561343012, 10.530960578, -22.389890311},
       {0.7559455, 0.07047477, 0.5073308, 5.373359e-05, 0.9190136, 0.1040598}, -1, 0},
      {"acrobot", {2.5, 0.2, 1, 0}, {0, 1, 1}, {2.6289695749, 0.26905142597, 0.31071203599, 0.68743771497},
       {0.06426951, 0.7452324, 0.9820117, 0.6329086, 0.5123628, 0.5121566}, 0, 1},
      {"mountain-car", {-0.5, 0}, {0, 0, 1}, {-0.499176843, 0.00082315699583}, {0.3893462, 0.5058797}, -1, 0},
      {"mountain-car", {-1.19, -0.05}, {1, 0, 0}, {-1.2, 0}, {0, 0.5}, -1, 0},
      {"mountain-car", {0.45, 0.0695}, {0, 0, 1}, {0.51995248328, 0.069952483282}, {0.9555291, 0.9996606}, -1, 1},
      {"pendulum", {1, -0.5}, {0.25}, {0.99905516193, -0.018896761394}, {0.7705486, 0.92048, 0.498819}, -1.026, 0},
      {"pendulum", {-41, -7.9}, {0}, {-41.4, -8}, {0.07618544, 0.7652946, 0}, -15.13909629, 0},
  };
  // clang-format on
  for (Case& each : cases) {
    SCOPED_TRACE(fmt::format("{} from {}", each.task, fmt::join(each.state, " ")));
    std::vector<float> inputs(each.inputs.size());
    const auto transition =
        dynamicsNamed(each.task).act(each.outputs.data(), each.state.data(), inputs.data());
    EXPECT_THAT(each.state, Pointwise(DoubleNear(1e-8), each.next));
    EXPECT_THAT(inputs, Pointwise(FloatNear(2e-7), each.inputs));
    EXPECT_NEAR(transition.reward, each.reward, 1e-8);
    EXPECT_EQ(transition.terminates, each.terminates);
  }
}

TEST(Control, TheBlindPoleSensesThePositionsOfTheStandardOne) {
  Episode standard(dynamicsNamed("double-pole-standard"), 0, 0);
  Episode blind(dynamicsNamed("double-pole-blind"), 0, 0);
  EXPECT_FLOAT_EQ(standard.inputs()[2], 0.5 + 0.5 * 4 / 36);
  for (Episode* episode : {&standard, &blind}) episode->act(std::array{0.9F});
  const std::span<const float> all = standard.inputs();
  EXPECT_THAT(std::vector(blind.inputs().begin(), blind.inputs().end()), ElementsAre(all[0], all[2], all[4]));
}

/// The numbers of choices after which a fixed arm's pay changed, in many episodes. Each must have one change.
std::set<size_t> swapsOf(std::string_view task, size_t choices, float poorPay) {
  std::set<size_t> swaps;
  for (uint64_t number = 0; number < 400; ++number) {
    std::vector<float> pay;
    for (Episode episode(dynamicsNamed(task), 0, number); !episode.isOver();) {
      const bool isChoice = episode.inputs().size() == 1 || episode.inputs()[1] == 1;
      episode.act(std::array{1.0F});
      if (isChoice) pay.push_back(episode.feltReward());
      EXPECT_TRUE(isChoice || episode.feltReward() == 0);
    }
    const size_t before = std::ranges::count(pay, pay.front());
    std::vector<float> expected(before, pay.front() == 1 ? 1 : poorPay);
    expected.resize(choices, pay.front() == 1 ? poorPay : 1);
    EXPECT_EQ(pay, expected);
    swaps.insert(before);
  }
  return swaps;
}

TEST(Control, TheArmsSwapOnceInTheMiddle) {
  const auto rangeOf = [](const std::set<size_t>& set) { return std::vector{*set.begin(), *set.rbegin()}; };
  EXPECT_THAT(rangeOf(swapsOf("bandit", 40, 0)), ElementsAre(15, 25));
  EXPECT_THAT(rangeOf(swapsOf("t-maze", 100, 0.2F)), ElementsAre(35, 65));
}

Outcome outcomeIn(const std::string& toml, const std::string& genome, const LifeOptions& options = {}) {
  const auto world = worldOf(toml);
  const LatticeExecutable executable(genomeOf(genome), *makeEngine(EngineKind::Interpreter), *world, 1);
  return LatticeSimulator(world).live(executable, 0, options);
}

/// The genome that docs/control.md has the reader save under this name.
std::string genomeInGuide(const std::string& name) {
  const std::string guide = readBytes(projectRoot() / "docs/control.md", 1);
  const size_t begin = guide.find('\n', guide.find("```", guide.find(fmt::format("as `{}`", name)))) + 1;
  return guide.substr(begin, guide.find("```", begin) - begin);
}

TEST(Control, TheGuidesLearnersBeatAFixedArm) {
  for (const auto& [task, chance] : {std::pair{"bandit", 20}, {"t-maze", 60}}) {
    const std::string toml = fmt::format("task = {{name = '{}', episodes = 100}}", task);
    const Outcome learner = outcomeIn(toml, genomeInGuide(fmt::format("{}.genome", task)));
    EXPECT_TRUE(worldOf(toml)->goal.passes(learner)) << task << " " << learner.totalReward;
    EXPECT_EQ(learner.fitness, 1);
    EXPECT_EQ(learner.worstError, 0);

    const Outcome fixed = outcomeIn(toml, "");
    EXPECT_NEAR(fixed.totalReward, chance, 2);
    EXPECT_DOUBLE_EQ(fixed.fitness, fixed.totalReward / worldOf(toml)->goal.meanReturn.value());
    EXPECT_EQ(fixed.worstError, 1);
  }
}

TEST(Control, ALifeGainsNothingByEndingEarly) {
  EXPECT_EQ(outcomeIn("task = {name = 'acrobot', steps = 90}", "").totalReward, -500);
  EXPECT_EQ(outcomeIn("task = {name = 'mountain-car', episodes = 4}", "NOC -> SPL[cpt]", {.neuronCap = 3})
                .totalReward,
            -200);
}

/// A network with random gains, which may have daughters, memory, learning, a field and the reward.
ir::Genome randomController(Random& random, const Dynamics& task) {
  const auto gain = [&] {
    return fmt::format("{}[{:.3f}]", random.chance(0.6) ? "EXT" : "INH", random.unit());
  };
  std::string text = "NOC -> PRD[ip0] GDR[rpt]\nSUP[cpt] -> GRA[apt0]\n";
  for (size_t actuator = 1; actuator < task.actuators.size(); ++actuator)
    text += fmt::format("SUP[cpt] NNY[ip0] -> SPL[acpt{0}]\nSUP[acpt{0}] -> GRA[apt{0}] GRA[cpt] {1}\n",
                        actuator, gain());
  for (size_t sensor = 0; sensor < task.sensors.size(); ++sensor)
    text += fmt::format("NOC -> GDR[spt{0}]\nSUP[cpt] ADD[@spt{0}] -> {1}\nNSUP[cpt] ADD[@spt{0}] -> {2}\n",
                        sensor, gain(), gain());
  for (const char* gene : {"ADD[act] -> ", "ADD[@rpt] -> ", "ADD[eNT] MUL[0.1] -> MOD-[eNT] ",
                           "ADD[act] MUL[0.2] -> PRD[ep0]\nADD[ep0] -> "})
    if (random.chance(0.5)) text += gene + gain() + "\n";
  return genomeOf(text);
}

/// Lives a life with an observer, and so step by step, and then as a search does at each SIMD level.
void expectSameAsStepByStep(const ir::Genome& genome, const std::string& task, uint64_t seed) {
  SCOPED_TRACE(fmt::format("seed {}\n{}\n{}", seed, print(genome), task));
  const auto world =
      worldOf(fmt::format("tissue.size = '6x6'\nchemistry.reward_sensor = true\n[task]\n{}", task));
  const auto compile = [&](ir::SimdLevel level) {
    return world->compile(genome, *makeEngine(EngineKind::Interpreter, level), 1);
  };
  CaseErrors expectedErrors;
  expectedErrors.reset(0, world->tissue.actuators);
  CaseErrors errors = expectedErrors;
  OutputRecorder recorder;
  const Outcome expected =
      LatticeSimulator(world).live(static_cast<const LatticeExecutable&>(*compile(ir::hostSimdLevel())), seed,
                                   {std::array<Observer*, 1>{&recorder}, &expectedErrors});
  for (const ir::SimdLevel level : ir::kSimdLevels) {
    if (level > ir::hostSimdLevel()) continue;
    const auto executable = compile(level);
    errors.reset(0, world->tissue.actuators);
    std::array batch{LifeRequest{.executable = executable.get(), .seed = seed, .errors = &errors}};
    LatticeSimulator(world, {}, level).live(batch, nullptr);
    EXPECT_EQ(batch[0].outcome->totalReward, expected.totalReward) << nameOf(level);
    EXPECT_EQ(batch[0].outcome, expected) << nameOf(level);
    EXPECT_EQ(errors.totals, expectedErrors.totals) << nameOf(level);
  }
}

TEST(Control, LanesAndCircuitsAgreeWithSteps) {
  Random random = randomFor(1);
  for (const Dynamics& task : control::builtInDynamics()) {
    for (const int episodes : {0, 0, 0, 1, 8, 8, 19}) {
      const std::string toml =
          fmt::format("name = '{}'\nnoise = {}\n{}", task.rules.name, random.chance(0.3) ? 0.1 : 0,
                      episodes == 0 ? "" : fmt::format("episodes = {}", episodes));
      const ir::Genome genome = randomController(random, task);
      expectSameAsStepByStep(genome, toml, random.word());
    }
  }
}

TEST(Control, LanesAgreeWithStepsOnAnyGenome) {
  Random random = randomFor(2);
  for (uint64_t seed = 0; seed < 30 && !HasFailure(); ++seed)
    expectSameAsStepByStep(randomGenome(random, 30, Mortality::Mortal, Notation::Full),
                           "name = 'mountain-car'\nepisodes = 3", seed);
}

TEST(Control, LanesAreRefilledAsEpisodesEnd) {
  expectSameAsStepByStep(genomeOf(genomeInGuide("car.genome")),
                         "name = 'mountain-car'\nepisodes = 200\nnoise = 0.01", 0);
  expectSameAsStepByStep(genomeOf(genomeInGuide("bandit.genome")), "name = 'bandit'\nepisodes = 200", 0);
}

TEST(EpisodeCache, RecallsAnEpisodeOnlyForTheSameCircuit) {
  const auto world = worldOf("task.name = 'double-pole'");
  const std::string balancer = readBytes(projectRoot() / "stdlib-genomes/evolved/double-pole.genome", 1);
  LatticeSimulator simulator(world);
  const auto live = [&](const std::string& genome, uint64_t seed) {
    const auto executable = world->compile(genomeOf(genome), *makeEngine(EngineKind::Interpreter), 1);
    CaseErrors errors;
    errors.reset(0, 1);
    std::array batch{LifeRequest{.executable = executable.get(), .seed = seed, .errors = &errors}};
    simulator.live(batch, nullptr);
    EXPECT_TRUE(errors.totals.outputVaried);
    EXPECT_EQ(batch[0].outcome, outcomeIn("task.name = 'double-pole'", genome)) << "seed " << seed;
    return batch[0].outcome->totalReward;
  };
  EXPECT_EQ(live(balancer, 0), 100'000);
  EXPECT_EQ(simulator.episodeCache().hits(), 0);
  EXPECT_EQ(live(balancer, 0), 100'000);
  EXPECT_EQ(simulator.episodeCache().hits(), 1);
  EXPECT_LT(live(balancer + "\nSUP[cpt] -> EXT[0.4]", 0), 100'000);
  EXPECT_EQ(simulator.episodeCache().hits(), 1);
}

TEST(EpisodeCache, ServesMostSeedsOfAGenomeWithDaughters) {
  const auto world = worldOf("task.name = 'double-pole'");
  const auto executable =
      world->compile(genomeOf(readBytes(projectRoot() / "stdlib-genomes/evolved/double-pole.genome", 1)),
                     *makeEngine(EngineKind::Interpreter), 1);
  std::vector<LifeRequest> batch;
  for (uint64_t seed = 0; seed < 40; ++seed) batch.push_back({.executable = executable.get(), .seed = seed});
  LatticeSimulator simulator(world);
  simulator.live(batch, nullptr);
  EXPECT_GE(simulator.episodeCache().hits(), 36);
}

}  // namespace
}  // namespace neurula::testing
