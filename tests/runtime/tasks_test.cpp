#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

/// Sensor i reaches the stem cell as NTi.
std::string withRelays(int sensors, const std::string& genes) {
  std::string text = "NOC -> PRD[ip0]\nSUP[cpt] -> GRA[apt0]\nNSUP[cpt] ADD[eNT] -> EXT\n";
  for (int i = 0; i < sensors; ++i)
    text += fmt::format(
        "SUP[cpt] NNY[ip0] -> SPL[acpt{0}]\nSUP[acpt{0}] -> GDR[spt{0}] GRA[cpt] DFN[NT{0}]\n", i);
  return text + genes;
}

Outcome live(const std::string& task, const std::string& genome, uint64_t seed,
             const LifeOptions& options = {}) {
  const auto world = worldOf(fmt::format("task.name = '{}'", task));
  return LatticeSimulator(world).live(
      LatticeExecutable(genomeOf(genome), *makeEngine(EngineKind::Interpreter), *world, 1), seed, options);
}

int passes(const std::string& task, const std::string& genome) {
  int count = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) count += live(task, genome, seed).worstError < 0.5F ? 1 : 0;
  return count;
}

TEST(Latch, NeedsAMemoryThatLastsAndCanBeCleared) {
  const std::string fading = "ANY[NT0] -> PRD[ip1] EXT\nADD[ip1] NNY[NT1] -> EXT\n";
  EXPECT_EQ(passes("latch", withRelays(2, fading + "ADD[ip1] MUL[ip1] NNY[NT1] -> PRD[ip1]")), 20);
  EXPECT_EQ(passes("latch", withRelays(2, fading)), 0);
}

TEST(Conditioning, NeedsThePairingAndNotJustFood) {
  const std::string reflex = "ANY[NT1] -> EXT\nANY[ip1] -> PRD[ip1]\nANY[ip1] ANY[NT0] -> EXT\n";
  EXPECT_EQ(passes("conditioning", withRelays(2, reflex + "ANY[NT0] ANY[NT1] -> PRD[ip1]")), 20);
  EXPECT_LT(passes("conditioning", withRelays(2, reflex + "ANY[NT1] -> PRD[ip1]")), 12);
}

TEST(CartPole, IsBalancedByALinearRuleAndNotByAConstantPush) {
  EXPECT_EQ(passes("cart-pole",
                   withRelays(4, "ADD[NT2] -> EXT*2\nADD[NT3] -> EXT*2\nADD[NT1] -> EXT\nSUP[cpt] -> INH*2")),
            20);
  const Outcome fallen = live("cart-pole", "", 0);
  EXPECT_EQ(fallen.scoredSteps, 500);
  EXPECT_NEAR(fallen.fitness, 9.5 / 500, 2.0 / 500);
}

struct InputRecorder final : Observer {
  void observe(const Step& step) override {
    if (step.reward) inputs.emplace_back(step.stimulus.inputs.begin(), step.stimulus.inputs.end());
  }
  std::vector<std::vector<float>> inputs;
};

// Barto, Sutton and Anderson's form of the equations, with the library's sine.
TEST(CartPole, FollowsTheTextbookEquations) {
  InputRecorder recorder;
  live("cart-pole", "", 1, {std::array<Observer*, 1>{&recorder}});
  ASSERT_GT(recorder.inputs.size(), 6);
  const double angle = (2.0 * recorder.inputs[4][2] - 1) * 12 * std::numbers::pi / 180;
  const double spin = (2.0 * recorder.inputs[4][3] - 1) * 2;
  const double push = (-10 + 0.05 * spin * spin * std::sin(angle)) / 1.1;
  const double turning = (9.8 * std::sin(angle) - std::cos(angle) * push) /
                         (0.5 * (4.0 / 3 - 0.1 * std::pow(std::cos(angle), 2) / 1.1));
  EXPECT_NEAR((2.0 * recorder.inputs[5][3] - 1) * 2, spin + 0.02 * turning, 1e-5);
}

TEST(DoublePole, FallsWithNoForceAndTheCartRecoils) {
  InputRecorder recorder;
  const Outcome outcome =
      live("double-pole", "NOC -> GRA[apt0]\nADD[0.5] -> EXT", 0, {std::array<Observer*, 1>{&recorder}});
  // From 1 degree, a rod of 1 m falls as cosh(4 t), and passes 36 degrees after about 1.07 s. The short one,
  // shaken, is sooner.
  EXPECT_GT(recorder.inputs.size(), 20);
  EXPECT_LT(recorder.inputs.size(), 56);
  EXPECT_NEAR(recorder.inputs[15][2], 0.5 + 0.5 * std::cosh(3.97 * 0.3) / 36, 0.001);
  EXPECT_LT(recorder.inputs[15][0], 0.5);
  EXPECT_EQ(outcome.scoredSteps, 100'000);
}

}  // namespace
}  // namespace neurula::testing
