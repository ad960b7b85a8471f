#include "toolchain/measure/explain.hpp"

#include "toolchain/measure/test.hpp"
#include "toolchain/models/models.hpp"

namespace neurula {
namespace {

/// Lives variants of a genome in its world, and in those of its expectations.
class KnockoutRunner {
 public:
  KnockoutRunner(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader,
                 Seeds seeds, const Engine& engine)
      : world_(specimen.world), seeds_(seeds), engine_(engine), expectationCount_(expectations.size()) {
    for (size_t index = 0; index < expectations.size(); ++index) {
      Scenario& scenario = scenarios_[expectations[index].scenario];
      if (!scenario.world)
        scenario.world =
            loader.worldFor(specimen.worldFile, expectations[index].scenario, specimen.module.genome);
      scenario.expectations.emplace_back(expectations[index]).seeds = seeds.count;
      scenario.indices.push_back(index);
    }
  }

  Explanation::Performance measure(const ir::Genome& genome) const {
    Explanation::Performance mean{.meets = std::vector<bool>(expectationCount_)};
    const LifeQuery query{.hashesOutputs = true};
    Threads alone(1);
    score(std::array{Candidate{genome, world_, &query}}, seeds_, engine_, alone,
          [&](const std::vector<Score>& scores) {
            for (const Score& each : scores) add(each, mean);
            return [] {};
          });
    const auto lives = static_cast<double>(seeds_.count);
    for (double* sum : {&mean.fitness, &mean.neurons, &mean.synapses}) *sum /= lives;
    for (double& sum : mean.measures) sum /= lives;

    for (const auto& [name, scenario] : scenarios_) {
      const std::vector<TestResult> results =
          test({genome, scenario.world}, scenario.expectations, seeds_.first, engine_, alone);
      for (size_t index = 0; index < results.size(); ++index)
        mean.meets[scenario.indices[index]] = results[index].verdict.holds();
    }
    return mean;
  }

 private:
  struct Scenario {
    std::shared_ptr<const World> world;
    std::vector<Expectation> expectations;
    std::vector<size_t> indices;  ///< Where each of those is among all the expectations.
  };

  static void add(const Score& score, Explanation::Performance& sum) {
    sum.isScored |= score.outcome.scoredSteps > 0;
    sum.fitness += score.outcome.fitness;
    sum.neurons += score.outcome.neurons;
    sum.synapses += static_cast<double>(score.outcome.synapses);
    std::ranges::transform(sum.measures, score.outcome.measures, sum.measures.begin(), std::plus());
    sum.outputHashes.push_back(score.findings.outputHash);
  }

  std::shared_ptr<const World> world_;
  Seeds seeds_;
  const Engine& engine_;
  size_t expectationCount_;
  std::map<std::string, Scenario> scenarios_;
};

}  // namespace

Explanation explain(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader,
                    Seeds seeds, const Engine& engine, Threads& threads) {
  const ir::Genome& genome = specimen.module.genome;
  Explanation explanation{modelOf(genome.model())
                              .describeLife(genome, *specimen.world, seeds.first, engine,
                                            [](uint64_t /*steps*/) { return true; })};
  const KnockoutRunner runner(specimen, expectations, loader, seeds, engine);
  const size_t knockouts = std::min<size_t>(genome.size(), Explanation::kMostKnockouts);
  explanation.knockouts.resize(knockouts);
  threads.forEach(knockouts + 1, [&](size_t index, size_t /*thread*/) {
    if (index == knockouts) explanation.whole = runner.measure(genome);
    if (index < knockouts) explanation.knockouts[index] = runner.measure(without(genome, index));
  });
  return explanation;
}

}  // namespace neurula
