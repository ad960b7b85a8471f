// The examples that Astor and Adami print, as docs/model.md lists them.
#include <gmock/gmock.h>

#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Le;

/// A program and one lane of each of its rows.
class OneNeuron {
 public:
  OneNeuron(const std::string& text, EngineKind engine)
      : executable_(genomeOf(text), *makeEngine(engine), LatticeWorld{}, 1) {
    rows_.reset(program().kernel, 1);
    rows_.fill(ir::Program::kNeuronRow, 1);
  }

  const ir::Program& program() const { return executable_.program(); }
  float& operator[](ir::Row row) { return rows_[row][0]; }
  void express() { executable_.kernel().run(rows_.table(), 1, Chemistry().threshold); }

 private:
  LatticeExecutable executable_;
  KernelRows rows_;
};

class PaperExample : public ::testing::TestWithParam<EngineKind> {
 protected:
  static Specimen load(const std::string& name) {
    return Loader().load(projectRoot() / "stdlib-genomes" / (name + ".genome"));
  }

  static std::vector<Outcome> live(const Specimen& specimen, uint64_t seeds,
                                   const LifeOptions& options = {}) {
    const LatticeExecutable executable(specimen.module.genome, *makeEngine(GetParam()),
                                       *asLattice(*specimen.world), seeds);
    LatticeSimulator simulator(asLattice(*specimen.world));
    std::vector<Outcome> outcomes(seeds);
    for (uint64_t seed = 0; seed < seeds; ++seed) outcomes[seed] = simulator.live(executable, seed, options);
    return outcomes;
  }
};

TEST_P(PaperExample, TwoExcitationsAddUp) {
  OneNeuron neuron("ADD[IP0] MUL[EP1] -> EXT EXT", GetParam());
  neuron[neuron.program().proteins[0].level] = 0.4F;
  neuron[neuron.program().fields[0].level] = 0.3F;
  neuron.express();
  EXPECT_FLOAT_EQ(neuron[ir::Program::kActivationRow], 0.24F);
}

TEST_P(PaperExample, FuzzyAndMakesTheSmallerLevel) {
  OneNeuron neuron("ADD[IP2] AND[eNT] -> PRD[EP2]\nANY[EP2] -> EXT", GetParam());
  neuron[neuron.program().proteins[0].level] = 0.6F;
  neuron[neuron.program().transmitters[0].level] = 0.1F;
  neuron.express();
  EXPECT_EQ(neuron[neuron.program().fields[0].made], 0.1F);
}

TEST_P(PaperExample, GrowthLimitsItself) {
  std::vector<Outcome> outcomes = live(load("self-limiting-growth"), 400);
  std::ranges::sort(outcomes, {}, &Outcome::neurons);
  EXPECT_EQ(outcomes[0].steps, 1000);
  EXPECT_NEAR(outcomes[200].neurons, 19, 2);
}

TEST_P(PaperExample, ImplicationOrIsRightOnEverySeed) {
  EXPECT_THAT(live(load("implication-or"), 2000), Each(::testing::Field(&Outcome::fitness, 1)));
}

TEST_P(PaperExample, ConditioningIsLearnedAndFades) {
  OutputRecorder recorder;
  live(load("conditioning"), 1, {std::array<Observer*, 1>{&recorder}});
  const auto steps = [&](int first, int end) {
    return std::vector(&recorder.outputs[first], &recorder.outputs[end]);
  };
  EXPECT_THAT(steps(65, 70), Each(1)) << "food";
  EXPECT_THAT(steps(80, 100), Each(0)) << "the bell before pairing";
  EXPECT_NEAR(recorder.outputs[129], 0.75, 0.01) << "the bell after pairing";
  EXPECT_THAT(recorder.outputs[129 + 200], AllOf(Ge(0.008), Le(0.012)));
}

INSTANTIATE_TEST_SUITE_P(Engines, PaperExample, ::testing::ValuesIn(availableEngines()),
                         [](const auto& test) {
                           return test.param == EngineKind::Jit ? "Jit" : "Interpreter";
                         });

}  // namespace
}  // namespace neurula::testing
