#include <gmock/gmock.h>

#include <set>

#include "runtime/lattice_life/claim_judge.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The output follows the input, one step late.
constexpr const char* kWire = "NOC -> GDR[spt0] GRA[apt0]\nADD[eNT] -> EXT";
constexpr const char* kPhases = R"(
  tissue = { sensors = ["in"], actuators = ["out"] }
  task.phase = [
    { name = "growth", steps = 40 },
    { name = "taps", rows = [{ steps = 2, in = 1 }, { steps = 6 }], repeat = 3 },
    { name = "mixed", rows = [[{ in = 0.25 }, {}], [{ IN = 0.5 }, {}], { steps = 2 }], repeat = 2, shuffle = true },
    { name = "late", rows = [{ steps = 10, in = 1 }] },
  ]
  injury = [{ step = 80 }]
)";

/// Nothing where it holds, and otherwise what was seen.
std::optional<std::string> judge(const std::string& text) {
  const auto world = worldOf(kPhases);
  const Claim claim = Claim::parse(text, {});
  const std::array claims{&claim};
  ClaimJudge observer(claims, *world);
  const LatticeExecutable executable(genomeOf(kWire), *makeEngine(EngineKind::Interpreter), *world, 1);
  LatticeSimulator simulator(world);
  const Outcome outcome = simulator.live(executable, 0, {std::array<Observer*, 1>{&observer}});
  return observer.findings(outcome, simulator.organism()).failures.front();
}

TEST(Claim, MeasuresWindowsAndNetworks) {
  for (const char* claim :
       {"peak(out, growth) == 0", "mean(out, taps) == 0.25", "pulses(out, taps) == 3",
        "period(out, taps) == 8", "pulses(out, taps[2]) == 1",
        "peak(out, mixed[last]) == 2 * mean(out, 40..47)", "low(neurons, taps) == 1",
        "low(neurons, late) == 0", "peak(synapses, late) == 2", "neurons(cpt) == 0", "synapses(in, cpt) == 0",
        "wiring_end < 40", "peak(out, 80) == 0", "peak(out, 79) == 1"})
    EXPECT_EQ(judge(claim), std::nullopt) << claim;
}

TEST(Claim, SaysWhatWasSeen) {
  EXPECT_EQ(judge("peak(out, mixed) > 3 * mean(out, taps)"), "0.5 > 0.75");
  EXPECT_EQ(judge("period(out, growth) > 0"), "nothing, since the output did not rise to 0.5 twice");
  EXPECT_EQ(judge("delay(in, out) < 9"), "nothing, since no path joins them");
  EXPECT_EQ(judge("fitness >= 0"), "nothing, since no step was scored");
}

TEST(Claim, RefusesWhatTheWorldLacks) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"peak(out, tap) > 0", "did you mean `taps`?"}, {"peak(out, taps[4]) > 0", "has only 3 repeats"},
      {"peak(out, taps[0]) > 0", "count from 1"},     {"peak(in, taps) > 0", "no actuator `in`"},
      {"peak(out, 0..86) > 0", "no step 86"},         {"neurons(in) > 0", "not a neuron's type"},
      {"delay(out, in) > 0", "no sensor `out`"}};
  for (const auto& entry : cases)
    EXPECT_THAT([&] { judge(entry.first); }, ThrowsMessage<Error>(HasSubstr(entry.second)));
}

// Hashing the outputs needs every step, so it turns the shortcuts off.
TEST(Claim, OnWiringIsJudgedAlikeWithShortcutsAndWithout) {
  const std::array claims{Claim::parse("wiring_end < 20", {}), Claim::parse("synapses(spt0, cpt) > 0", {}),
                          Claim::parse("delay(spt0, apt0) < 3", {})};
  const auto engine = makeEngine(EngineKind::Interpreter);
  Random random = randomFor(0);
  for (const std::string task : {"task.name = 'double-pole'", "task = { name = 'cart-pole', episodes = 3 }",
                                 "task.phase = [{ rows = [{ steps = 9, spt0 = 1, spt1 = 0, apt0 = 1 }, { "
                                 "steps = 7 }], repeat = 200 }]"}) {
    const auto world = worldOf(task);
    LatticeSimulator simulator(world);
    for (uint64_t seed = 0; seed < 20; ++seed) {
      const ir::Genome genome = seed == 0 ? genomeOf(kWire) : randomGenome(random, 8);
      SCOPED_TRACE(task + "\n" + print(genome));
      const LatticeExecutable executable(genome, *engine, *world, 1);
      const auto liveWith = [&](bool hashesOutputs) {
        const LifeQuery query{{&claims[0], &claims[1], &claims[2]}, true, hashesOutputs};
        LifeRequest life{.executable = &executable, .seed = seed, .query = &query};
        simulator.live({&life, 1}, nullptr);
        const WiringTimes times = life.findings.wiring.value_or(WiringTimes{});
        return std::tuple(life.outcome.value().fitness, life.findings.values, times.lastWired,
                          std::min(times.firstScored, times.lastWired + 1));
      };
      ASSERT_EQ(liveWith(false), liveWith(true));
    }
  }
}

TEST(Phases, AreShuffledByTheSeedAndWrittenBackWhole) {
  const auto outputsIn = [](const std::shared_ptr<const LatticeWorld>& world, uint64_t seed) {
    OutputRecorder recorder;
    const LatticeExecutable executable(genomeOf(kWire), *makeEngine(EngineKind::Interpreter), *world, 1);
    LatticeSimulator(world).live(executable, seed, {std::array<Observer*, 1>{&recorder}});
    return recorder.outputs;
  };
  const auto world = worldOf(kPhases);
  std::set<std::vector<float>> orders;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    orders.insert(outputsIn(world, seed));
    EXPECT_EQ(outputsIn(worldOf(toToml(*world)), seed), outputsIn(world, seed));
  }
  EXPECT_GT(orders.size(), 10);
}

}  // namespace
}  // namespace neurula::testing
