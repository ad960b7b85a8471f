// Trials and compiled circuits must give the bits of the plain evaluator, which copies itself for each trial.
#include <gtest/gtest.h>

#include "compiler/ir/optimise.hpp"
#include "runtime/adult/specialise.hpp"
#include "runtime/adult/unroll.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "runtime/lattice_life/simulator.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/plain_organism.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using WorldPtr = std::shared_ptr<const LatticeWorld>;

/// Lives a world's task with the plain evaluator.
class PlainLife final : public Actor {
 public:
  PlainLife(const ir::Genome& genome, const LatticeWorld& world, uint64_t seed, CaseErrors& errors)
      : Actor(world.task.get(), world.steps, world.tissue.sensors),
        organism_(genome, world.tissue, seed),
        scorer_{{}, world.goal.tolerances.data(), &errors} {
    world.task->run(*this, seed);
  }

  const Tally& tally() const { return scorer_.tally; }
  uint64_t steps() const { return steps_; }

  bool startTrial() override {
    if (!newAdult_) newAdult_ = organism_;
    organism_ = *newAdult_;
    scorer_.tally.lastReward = 0;
    return true;
  }
  std::span<const float> outputs() const override { return outputs_; }
  void reward(float level) override { scorer_.tally.lastReward = level; }
  void fail(uint64_t scoredStepsLeft) override { scorer_.fail(scoredStepsLeft); }
  void conclude(double /*fitness*/, double /*totalReward*/) override {
    ADD_FAILURE() << "no task here concludes";
  }

 private:
  void advance(const Stimulus& stimulus, uint64_t steps) override {
    for (; steps > 0; --steps, ++steps_) {
      organism_.step(stimulus.inputs, scorer_.tally.lastReward);
      outputs_ = organism_.outputs();
      scorer_.score(stimulus, outputs_);
    }
  }

  PlainOrganism organism_;
  std::optional<PlainOrganism> newAdult_;
  Scorer scorer_;
  std::vector<float> outputs_;
  uint64_t steps_ = 0;
};

/// Lives unobserved lives, which are those that run in lanes, at each SIMD level and in each engine. Returns
/// whether the organism ended as a circuit.
bool expectPlainScores(const ir::Genome& genome, const WorldPtr& world, uint64_t seed) {
  SCOPED_TRACE(fmt::format("seed {}\n{}\n{}", seed, print(genome), world->toToml("").substr(0, 2000)));
  const auto freshErrors = [&] {
    CaseErrors errors;
    errors.reset(7, world->tissue.actuators);
    return errors;
  };
  CaseErrors plainErrors = freshErrors();
  const PlainLife plain(genome, *world, seed, plainErrors);
  const Outcome expected = plain.tally().outcome(0, 0, plain.steps());

  bool isCompiled = false;
  const auto check = [&](ir::SimdLevel level, EngineKind engine, std::span<Observer* const> observers) {
    SCOPED_TRACE(fmt::format("{}, engine {}, {} observers", nameOf(level), int(engine), observers.size()));
    const LatticeExecutable executable(optimise(genome, ir::Observed::Behaviour), *makeEngine(engine, level),
                                       *world, 1);
    LatticeSimulator simulator(world, {}, level);
    CaseErrors errors = freshErrors();
    const Outcome outcome = simulator.live(
        executable, seed, {.observers = observers, .errors = &errors, .observed = ir::Observed::Behaviour});
    EXPECT_EQ(outcome.fitness, expected.fitness);
    EXPECT_EQ(outcome.worstError, expected.worstError);
    EXPECT_EQ(outcome.steps, expected.steps);
    EXPECT_EQ(outcome.scoredSteps, expected.scoredSteps);
    EXPECT_EQ(outcome.misses, expected.misses);
    EXPECT_EQ(errors.totals.outputVaried, plainErrors.totals.outputVaried);
    for (size_t index = 0; index < errors.cases.size(); ++index)
      EXPECT_EQ(errors.cases[index].sum, plainErrors.cases[index].sum) << "case " << index;
    isCompiled = simulator.organism().isCompiled();
  };
  OutputRecorder recorder;
  check(ir::hostSimdLevel(), EngineKind::Interpreter, std::array<Observer*, 1>{&recorder});
  check(ir::hostSimdLevel(), availableEngines().back(), {});
  for (const ir::SimdLevel level : ir::kSimdLevels)
    if (level <= ir::hostSimdLevel()) check(level, EngineKind::Interpreter, {});
  return isCompiled;
}

/// Rows for two sensors and two actuators. With a `longestHold` they are a schedule.
std::string randomRows(Random& random, uint32_t count, uint32_t longestHold = 0) {
  const auto level = [&] { return random.pick(std::array{0.0F, 1.0F, random.unit()}); };
  std::string csv = fmt::format("{}spt0,spt1,apt0,apt1\n", longestHold > 0 ? "steps," : "");
  while (count-- > 0) {
    if (longestHold > 0) csv += fmt::format("{},", random.between(1, longestHold));
    csv += fmt::format("{}\n", fmt::join(std::array{level(), level(), level(), level()}, ","));
  }
  return csv;
}

/// A small world with a random chemistry and this task.
WorldPtr randomWorldWith(Random& random, const std::string& tissue, const std::string& task) {
  std::string chemistry;
  for (const Assignment& setting : Chemistry::table().valuesOf(randomWorld(random)->tissue.chemistry))
    chemistry += fmt::format("{} = {}\n", setting.name, setting.value);
  return worldOf(fmt::format("[tissue]\nsize = '5x{}'\n{}\n[chemistry]\n{}\n[task]\n{}\n",
                             random.between(5, 6), tissue, chemistry, task));
}

ir::Genome libraryGenome(const std::string& name) {
  return genomeOf(readBytes(projectRoot() / "stdlib-genomes" / name, 1));
}

TEST(Adult, RowsAgreeWithThePlainEvaluator) {
  Random random = randomFor(31);
  for (int trial = 0; trial < 100 && !HasFailure(); ++trial) {
    const uint32_t hold = random.between(1, 9);
    const std::string task =
        fmt::format("hold = {}\ndata = '''\n{}'''", hold, randomRows(random, trial % 10 == 0 ? 170 : 12));
    const WorldPtr world = randomWorldWith(random, fmt::format("adult_at = {}", random.below(30)), task);
    expectPlainScores(randomGenome(random, 30, Mortality::Mortal, Notation::Full), world, trial);
  }
}

TEST(Adult, EpisodesAgreeWithThePlainEvaluator) {
  // It balances for a while, with memory, learning, a live field and the reward.
  const ir::Genome restless = genomeOf(R"(
    NOC -> GDR[spt2] GDR[spt3] GDR[rpt] GRA[apt0]
    ADD[@spt3] -> EXT[0.6] PRD[ip0] MOD-[eNT]
    ADD[@spt2] -> EXT[0.4] PRD[ep0] RLX[eNT]
    ADD[ep0] MUL[ip0] -> EXT[0.2]
    ADD[@rpt] -> INH[0.05]
  )");
  const auto world = [](std::string_view name, int episodes) {
    return worldOf(fmt::format(
        "tissue.size = '6x6'\nchemistry.reward_sensor = true\ntask = {{name = '{}', episodes = {}}}", name,
        episodes));
  };
  expectPlainScores(restless, world("cart-pole", 40), 1);
  expectPlainScores(restless, world("double-pole", 2), 1);
  expectPlainScores(genomeOf("NOC -> GDR[spt2] GRA[apt0]\nADD[eNT] -> EXT"), world("cart-pole", 200), 2);
  expectPlainScores(libraryGenome("evolved/cart-pole.genome"), world("cart-pole", 3), 3);
}

TEST(Adult, AnEpisodeThatLastsHasTheFullReturn) {
  const WorldPtr world = worldOf("task = {name = 'cart-pole', episodes = 100}");
  const LatticeExecutable executable(libraryGenome("evolved/cart-pole.genome"), *makeEngine(EngineKind::Auto),
                                     *world, 1);
  const Outcome outcome = LatticeSimulator(world).live(executable, 0);
  EXPECT_EQ(outcome.totalReward, 500);
  EXPECT_EQ(outcome.steps, 60 + 100 * 500 * 3);
  EXPECT_TRUE(world->goal.passes(outcome));
}

TEST(Adult, LongSchedulesAgreeWithThePlainEvaluator) {
  Random random = randomFor(32);
  int compiled = 0;
  for (int trial = 0; trial < 30 && !HasFailure(); ++trial) {
    const std::string task = fmt::format("schedule = '''\n{}'''", randomRows(random, 300, 15));
    const WorldPtr world = randomWorldWith(random, trial % 3 == 0 ? "adult_at = 25" : "", task);
    compiled += expectPlainScores(randomGenome(random, 12, Mortality::Immortal, Notation::Full), world, trial)
                    ? 1
                    : 0;
  }
  EXPECT_GE(compiled, 15);
}

TEST(Adult, PartsOfALifeJoinUpWhetherOrNotTheCircuitForgets) {
  Random random = randomFor(33);
  const WorldPtr world =
      worldOf(fmt::format("tissue.size = '4x4'\nchemistry.field_decay = 0.2\ntask.schedule = '''\n{}'''",
                          randomRows(random, 500, 40)));
  const std::string wire = "NOC -> GDR[spt0] GDR[spt1] GRA[apt0]\n";
  for (const char* genes : {"ADD[@spt0] -> PRD[ep0]\nADD[ep0] -> EXT",
                            "ADD[@spt0] -> EXT[0.3]\nADD[@spt1] MUL[0.0001] -> MOD+[eNT]",
                            "ANY[@spt0] NNY[@spt1] ADD[act] ADD[0.5] -> EXT\nNNY[@spt0] ADD[act] -> EXT"})
    EXPECT_TRUE(expectPlainScores(genomeOf(wire + genes), world, 0)) << genes;
}

TEST(Adult, AnOrganismThatMayStillGrowIsNotCompiled) {
  const WorldPtr world = worldOf("task.schedule = \"steps,spt0,spt1,apt0\\n3000,0,0,0\\n300,1,1,1\"");
  const std::string wire = "SUP[cpt] -> GDR[spt0] GRA[apt0]\nADD[eNT] -> EXT[0.3]\n";
  for (const char* command : {"SPL[acpt0]", "DIE", "MOV[spt1]", "GDR[spt1]"})
    EXPECT_FALSE(expectPlainScores(genomeOf(wire + "ANY[eNT] -> " + command), world, 0)) << command;
  EXPECT_TRUE(expectPlainScores(genomeOf(wire), world, 0));
}

TEST(Adult, ACircuitKeepsOnlyWhatReachesAnActuator) {
  const ir::Program program =
      ir::lower(genomeOf("NOC -> GDR[spt0] GDR[spt1] GRA[apt0]\nADD[@spt0] -> EXT\nADD[@spt1] -> PRD[ip0]"));
  const Interpreter kernel(program.kernel, ir::hostSimdLevel());
  Organism organism(
      sharedContext(worldOf("tissue = {sensors = 2, actuators = 1, adult_at = 40}")->tissue, 40));
  organism.startLife(program, kernel, 0);
  while (!organism.isAdult()) {
    EXPECT_FALSE(organism.circuit(ir::Observed::Behaviour));
    organism.step(std::array{0.0F, 0.0F}, 0);
  }
  EXPECT_EQ(organism.circuit(ir::Observed::State).value().states.size(), 2);
  const adult::Circuit circuit = organism.circuit(ir::Observed::Behaviour).value();
  EXPECT_EQ(circuit.states.size(), 1);
  EXPECT_TRUE(circuit.inputs[1].isConstant());
  // The sensor and its flush are all that is left of a row that is held for long.
  EXPECT_EQ(unroll(circuit, 1'000'000, 1e-6F).value().nodes.size(), 2);
}

TEST(Adult, OneThatIsTooLargeToCompileLivesItsTrialsInTheTissue) {
  std::string genes = "NOC -> SPL[cpt] GDR[spt0] GRA[apt0]\nADD[eNT] -> EXT[0.001]\n";
  for (int gene = 1; gene <= 1500; ++gene)
    genes += fmt::format("ADD[eNT] MUL[{}] -> EXT[0.000001]\n", gene / 2000.0);
  const WorldPtr world =
      worldOf("tissue = {size = '20x20', adult_at = 50}\ntask.data = \"spt0,apt0\\n1,1\\n0,0\\n1,1\"");
  const LatticeExecutable executable(genomeOf(genes), *makeEngine(EngineKind::Interpreter), *world, 1);
  LatticeSimulator simulator(world);
  CaseErrors errors;
  errors.reset(3, 1);
  const Outcome outcome = simulator.live(executable, 0, {.errors = &errors});
  EXPECT_FALSE(adult::isSmallEnough(executable.program(), outcome.neurons, outcome.synapses));
  EXPECT_LT(errors.cases[0].sum, 1);
  EXPECT_EQ(errors.cases[1].sum, 0);
  EXPECT_EQ(errors.cases[2].sum, errors.cases[0].sum);
}

TEST(Adult, AWorldWithTrialsIsWrittenAsItWasRead) {
  for (const char* toml :
       {"tissue.adult_at = 7\ntask.name = 'xor'", "task = {name = 'cart-pole', episodes = 5}",
        "tissue = {sensors = ['x'], layout = 'edge'}\ntask = {data = \"y,x\\n1,0.5\", target = 'y', hold = "
        "3, holdout = 0}"}) {
    const WorldPtr world = worldOf(toml);
    const WorldPtr again = worldOf(world->toToml(""));
    EXPECT_TRUE(world->tissue.adultAt) << toml;
    EXPECT_EQ(again->toToml(""), world->toToml(""));
    EXPECT_EQ(again->tissue.adultAt, world->tissue.adultAt);
    EXPECT_EQ(again->steps, world->steps);
  }
}

TEST(Adult, AWorldThatCannotHaveItsTrialsSaysWhy) {
  const std::string data = "task.data = \"spt0,apt0\\n1,1\"\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"task = {name = 'xor', episodes = 3}", "`task.episodes` is only for"},
      {"task = {name = 'cart-pole', episodes = 0}", "episodes"},
      {"task = {name = 'double-pole', episodes = 1000000}", "over the limit"},
      {"tissue.layout = 'ring'", "`layout`"},
      {"task = {name = 'xor', target = 'apt0'}", "`target`"},
      {data + "task.holdout = 0.25", "`holdout`"},
      {data + "task.warmup = 5", "`warmup`"},
      {data + "task.steps = 5", "`steps`"},
      {data + "task.target = ['y']\ntissue.actuators = ['z']", "`target`"},
      {data + "injury = [{step = 60}]", "before `adult_at`"}};
  for (const auto& [toml, cause] : cases) {
    try {
      worldOf(toml);
      ADD_FAILURE() << "it accepted " << toml;
    } catch (const Error& error) {
      EXPECT_NE(error.message().find(cause), std::string::npos) << toml << "\n" << error.message();
    }
  }
}

}  // namespace
}  // namespace neurula::testing
