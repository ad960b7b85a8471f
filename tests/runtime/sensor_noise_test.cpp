#include "runtime/tasks/sensor_noise.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

TEST(SensorNoise, IsNearlyNormalAndIndependentForEachSensor) {
  constexpr uint64_t kDraws = 40'000;
  const SensorNoise noise{0.1F, 7};
  double sum = 0, squares = 0, products = 0, withinOne = 0;
  for (uint64_t number = 0; number < kDraws; ++number) {
    const double first = (noise.added(0.5F, 0, {0, number}) - 0.5) / 0.1;
    sum += first;
    squares += first * first;
    products += first * (noise.added(0.5F, 1, {0, number}) - 0.5) / 0.1;
    withinOne += std::fabs(first) < 1 ? 1 : 0;
  }
  EXPECT_NEAR(sum / kDraws, 0, 0.02);
  EXPECT_NEAR(squares / kDraws, 1, 0.03);
  EXPECT_NEAR(products / kDraws, 0, 0.02);
  EXPECT_NEAR(withinOne / kDraws, 0.683, 0.015);
}

struct FirstInputRecorder final : Observer {
  void observe(const Step& step) override { inputs.push_back(step.stimulus.inputs[0]); }
  std::vector<float> inputs;
};

Outcome liveWire(const std::string& toml, uint64_t seed, std::span<Observer* const> observers = {}) {
  const auto world = worldOf(toml);
  const LatticeExecutable wire(genomeOf("NOC -> GDR[spt0] GRA[apt0]\nADD[eNT] -> EXT"),
                               *makeEngine(EngineKind::Interpreter), *world, 1);
  return LatticeSimulator(world).live(wire, seed, {.observers = observers});
}

std::vector<float> inputsIn(const std::string& toml, uint64_t seed) {
  FirstInputRecorder recorder;
  liveWire(toml, seed, std::array<Observer*, 1>{&recorder});
  return recorder.inputs;
}

TEST(SensorNoise, LastsForAnObservation) {
  const std::string toml =
      "[task]\nnoise = 0.05\nschedule = '''\nsteps,spt0,apt0\n2,0.5,\n2,0.5,1\n2,0.5,\n2,0.4,\n'''";
  const std::vector<float> inputs = inputsIn(toml, 0);
  std::vector<size_t> changes;
  for (size_t step = 1; step < inputs.size(); ++step)
    if (inputs[step] != inputs[step - 1]) changes.push_back(step);
  EXPECT_EQ(changes, (std::vector<size_t>{4, 6}));
  EXPECT_EQ(inputsIn(toml, 0), inputs);
  EXPECT_NE(inputsIn(toml, 1), inputs);
}

TEST(SensorNoise, IsClamped) {
  const std::vector<float> inputs = inputsIn("task = {name = 'bandit', noise = 1}", 0);
  EXPECT_EQ(std::ranges::min(inputs), 0);
  EXPECT_EQ(std::ranges::max(inputs), 1);
}

TEST(SensorNoise, IsTheSameInDeferredStepsAndInRowsOfData) {
  std::string rows = "spt0,apt0\n";
  for (int row = 0; row < 300; ++row) rows += fmt::format("{0},{0}\n", row / 300.0);
  for (const char* kind : {"table", "data"}) {
    const auto toml = [&](float noise) {
      return fmt::format("[task]\nnoise = {}\n{} = '''\n{}'''", noise, kind, rows);
    };
    FirstInputRecorder recorder;
    const Outcome noisy = liveWire(toml(0.1F), 3);
    EXPECT_EQ(noisy, liveWire(toml(0.1F), 3, std::array<Observer*, 1>{&recorder})) << kind;
    // The mean size of normal noise is 0.8 deviations, and clamping takes a little from that.
    EXPECT_NEAR(liveWire(toml(0), 3).fitness - noisy.fitness, 0.075, 0.015) << kind;
  }
}

}  // namespace
}  // namespace neurula::testing
