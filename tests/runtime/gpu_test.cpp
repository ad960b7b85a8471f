// The GPU engine must give the CPU's bits. Each test runs on an emulated device, and on a real one if there
// is one. NEURULA_GPU_TRIALS sets the number of random genomes.
#include <gtest/gtest.h>

#include "compiler/ir/optimise.hpp"
#include "evolve/coordinator.hpp"
#include "evolve/lattice/lattice_search.hpp"
#include "runtime/gpu/gpu_engine.hpp"
#include "support/text.hpp"
#include "tests/support/emulated_device.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

class Gpu : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      gpu_.emplace(GetParam() == "Real" ? gpu::openDevice() : emulatedDevice(),
                   makeEngine(EngineKind::Interpreter));
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }

  const Engine& gpu() const { return gpu_.value(); }
  const Engine& cpu() const { return *cpu_; }
  uint64_t livesOnDevice() const { return gpu().acceleratorUse().value().lives; }

  /// Lives each genome once, all in one batch, and compares outcomes and errors with the CPU's.
  void expectAgreement(std::span<const ir::Genome> genomes, const std::shared_ptr<const LatticeWorld>& world,
                       Random random) const {
    std::deque<LatticeExecutable> executables;
    std::deque<CaseErrors> errors(genomes.size());
    std::vector<LifeRequest> batch;
    const uint32_t cases = random.between(1, 20);
    for (const ir::Genome& genome : genomes) {
      errors[batch.size()].reset(cases, world->tissue.actuators);
      batch.push_back({&executables.emplace_back(genome, cpu(), *world, 1),
                       uint64_t{random.word()} << 32 | random.word(),
                       random.chance(0.2) ? random.between(1, 60) : kNoNeuronCap, &errors[batch.size()]});
    }
    LatticeSimulator simulator(world, {&gpu()});
    simulator.live(batch, nullptr);

    for (size_t index = 0; index < batch.size(); ++index) {
      const LifeRequest& life = batch[index];
      CaseErrors wanted;
      wanted.reset(cases, world->tissue.actuators);
      const Outcome outcome = simulator.live(static_cast<const LatticeExecutable&>(*life.executable),
                                             life.seed, {{}, &wanted, life.neuronCap});
      ASSERT_TRUE(life.outcome == outcome && life.errors->totals == wanted.totals &&
                  life.errors->cases == wanted.cases)
          << fmt::format("seed {}, cap {}\n{}\n{}", life.seed, life.neuronCap, print(genomes[index]),
                         toToml(*world));
    }
  }

  /// Returns how many of four lives, the fewest that a device is asked for, were on it.
  uint64_t agreedLivesOnDevice(const std::string& genome, const std::string& world) const {
    const uint64_t before = livesOnDevice();
    const std::vector<Candidate> candidates{{genomeOf(genome), worldOf(world)}};
    EXPECT_EQ(scoresOf(candidates, {7, 4}, gpu(), 2), scoresOf(candidates, {7, 4}, cpu(), 1)) << world;
    return livesOnDevice() - before;
  }

 private:
  std::optional<gpu::GpuEngine> gpu_;
  std::unique_ptr<Engine> cpu_ = makeEngine(EngineKind::Interpreter);
};

constexpr const char* kWireGenome = "NOC -> GDR[spt0] GDR[spt1] GRA[apt0]\nADD[eNT] -> EXT\n";
constexpr const char* kTumour = "NOC -> SPL[cpt]\n";

TEST_P(Gpu, AgreesOnRandomGenomes) {
  constexpr uint64_t kGenomesInWorld = 25;
  const char* wanted = std::getenv("NEURULA_GPU_TRIALS");
  const uint64_t worlds =
      parseNumber<uint64_t>(wanted != nullptr ? wanted : "1000").value() / kGenomesInWorld;
  Threads(0).forEach(worlds, [&](size_t trial, size_t /*thread*/) {
    Random random = randomFor(trial);
    std::vector<ir::Genome> genomes;
    while (genomes.size() < kGenomesInWorld) {
      const ir::Genome genome = randomGenome(random, 30, Mortality::Immortal, Notation::GainsAndReceptors);
      genomes.push_back(random.chance(0.5) ? genome : optimise(genome, ir::Observed::Behaviour));
    }
    const std::shared_ptr<const LatticeWorld> world = randomWorld(random);
    if (!HasFailure()) expectAgreement(genomes, world, random);
  });
  EXPECT_GT(livesOnDevice(), worlds * kGenomesInWorld * 95 / 100);
  fmt::print("{} of {} genomes were lived on {}\n", livesOnDevice(), worlds * kGenomesInWorld,
             gpu().acceleratorUse()->device);
}

TEST_P(Gpu, AgreesWhereABatchIsSharedWithTheCpu) {
  constexpr uint64_t kWorlds = 8, kGenomesInWorld = 25;
  for (uint64_t trial = 0; trial < kWorlds && !HasFailure(); ++trial) {
    Random random = randomFor(trial);
    std::vector<ir::Genome> genomes(kGenomesInWorld);
    for (ir::Genome& genome : genomes) genome = randomGenome(random, 8, Mortality::Mortal, Notation::Full);
    const auto world = std::make_shared<LatticeWorld>(*randomWorld(random));
    if (trial % 4 == 3) world->noise = 0.1F;
    expectAgreement(genomes, world, random);
  }
  EXPECT_GT(livesOnDevice(), 0);
  EXPECT_LT(livesOnDevice(), kWorlds * kGenomesInWorld);
}

TEST_P(Gpu, LivesEveryTaskThatIgnoresTheOutputs) {
  const char* phases =
      "task.phase = [{steps = 30}, "
      "{rows = [{spt0 = 1, apt0 = 0}, {spt1 = 0.5, apt0 = 1}], repeat = 9, shuffle = true}]";
  for (const char* world : {"task.name = 'xor'", "task.name = 'latch'", "task.name = 'conditioning'",
                            "task = {name = 'xor', steps = 90}", "task = {name = 'latch', steps = 400}",
                            "tissue = {sensors = 2, actuators = 1}", phases})
    EXPECT_EQ(agreedLivesOnDevice(kWireGenome, world), 4) << world;
}

TEST_P(Gpu, HoldsAFullTissueOf32By32) {
  const std::string learner = std::string(kWireGenome) + kTumour + "ADD[eNT] -> MOD-[eNT] GDR[cpt]";
  EXPECT_EQ(agreedLivesOnDevice(learner, "tissue.size = '32x32'\ntask.name = 'xor'"), 4);
}

TEST_P(Gpu, FollowsFieldsThatOutlastTheirRecord) {
  EXPECT_EQ(
      agreedLivesOnDevice(std::string(kWireGenome) + "ADD[spt0] OR[cpt] -> EXT",
                          "tissue.size = '40x40'\ntask.schedule = \"steps,spt0,spt1,apt0\\n400,0,0.1,1\""),
      4);
}

TEST_P(Gpu, LeavesWhatItCannotHoldToTheCpu) {
  std::string manyCones = kWireGenome;
  for (int i = 0; i < 16; ++i) manyCones += fmt::format("NOC -> PRD[ep{0}] GDR[ep{0}] GRA[ep{0}]\n", i);
  EXPECT_EQ(agreedLivesOnDevice(manyCones + "SUB[cpt] -> SPL[cpt]", "task.name = 'xor'"), 0);
  EXPECT_EQ(agreedLivesOnDevice(kWireGenome, "task.name = 'cart-pole'"), 0);
  EXPECT_EQ(agreedLivesOnDevice(kWireGenome, "task.name = 'xor'\ntissue.adult_at = 20"), 0);
  EXPECT_EQ(agreedLivesOnDevice(kWireGenome, "task.name = 'xor'\ninjury = [{step = 90}]"), 0);
  EXPECT_EQ(agreedLivesOnDevice(std::string(kWireGenome) + "ADD[0.01] -> DIE", "task.name = 'xor'"), 0);
  for (const char* gene : {"ADD[axis] -> EXT", "-> GRA[apt0, 5]", "NNY[ip0] -> SPL[cpt] GIV[ip0] PRD[ip0]"})
    EXPECT_EQ(agreedLivesOnDevice(std::string(kWireGenome) + gene, "task.name = 'xor'"), 0) << gene;
  EXPECT_EQ(agreedLivesOnDevice(kWireGenome, "task.name = 'xor-n'"), 0);
  EXPECT_EQ(agreedLivesOnDevice(kTumour, "task.name = 'french-flag'"), 0);
  EXPECT_EQ(agreedLivesOnDevice(kWireGenome, "tissue.size = '65x64'\ntask.name = 'xor'"), 0);
  EXPECT_EQ(agreedLivesOnDevice(kTumour, "tissue.size = '33x32'\ntask.name = 'xor'"), 0);
}

TEST_P(Gpu, GivesASearchTheSameCourse) {
  for (const evolve::Method& method : evolve::latticeMethods()) {
    const auto searchWith = [&](const Engine& engine) {
      const std::atomic<bool> stop = false;
      const auto search = method.makeSearch(problemOf("task.name = 'parity3'"), engine);
      // From this round on, epochs are long enough for whole broods.
      const evolve::Ending ending =
          coordinate(*search, *makeThreadExecutor(*search, 2), {.rounds = 30}, {2, 9500, stop});
      return std::tuple(ending.lives, ending.checkpoint.islands, ending.champion->contender.genotype);
    };
    const uint64_t before = livesOnDevice();
    EXPECT_TRUE(searchWith(gpu()) == searchWith(cpu()));
    EXPECT_GT(livesOnDevice(), before + 300) << method.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Device, Gpu, ::testing::Values("Emulated", "Real"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace neurula::testing
