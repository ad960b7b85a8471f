#include "evolve/embryo/embryo_search.hpp"

#include <mutex>

#include "evolve/archive.hpp"
#include "evolve/embryo/island.hpp"

namespace neurula::evolve {
namespace {

/// A genome solves the task if it learns every pattern with all but one of so many fresh seeds.
constexpr uint32_t kFreshSeeds = 10;
constexpr uint32_t kFailuresAllowed = 1;

class EmbryoWorker final : public Worker {
 public:
  EmbryoWorker(const EmbryoProblem& problem, const Engine& engine) : laboratory_(problem, engine) {}

  EpochResult runEpoch(const EpochJob& job, const std::atomic<bool>& stop) override {
    return runEmbryoEpoch(job, laboratory_, stop);
  }

  void validate(const EpochResult& result) override { validateEmbryoEpoch(result, laboratory_); }

  Champion examine(const Contender& contender, Occasion occasion, uint32_t number, uint64_t mostLives,
                   const std::atomic<bool>& stop) override {
    Random random(laboratory_.problem.seed, Random::Purpose::Examination, static_cast<uint32_t>(occasion),
                  number);
    const auto alleles = unpack<Alleles>(contender.genotype);
    const uint32_t mostFailures = occasion == Occasion::Nomination ? kFailuresAllowed : kFreshSeeds;
    Champion champion{contender};
    double total = 0;
    for (; champion.trials < std::min<uint64_t>(kFreshSeeds, mostLives) &&
           champion.trials - champion.passed <= mostFailures && !stop;
         ++champion.trials) {
      const std::array seed{random.freshSeed()};
      const double fitness =
          laboratory_.nursery.assess(laboratory_.encoding->develop(alleles, seed).front(), seed[0]).fitness;
      total += fitness;
      champion.passed += fitness == 1 ? 1 : 0;
    }
    champion.lives = champion.trials;
    champion.solved = champion.passed + kFailuresAllowed >= kFreshSeeds;
    if (champion.trials > 0) champion.contender.fitness = total / champion.trials;
    return champion;
  }

 private:
  Laboratory laboratory_;
};

class EmbryoSearch final : public Search {
 public:
  EmbryoSearch(EmbryoProblem problem, const Engine& engine) : problem_(std::move(problem)), engine_(engine) {}

  Pace pace() const override {
    return {problem_.settings.migrateEvery, problem_.settings.migrateEvery, 0, kFreshSeeds};
  }
  std::unique_ptr<Worker> makeWorker() const override {
    return std::make_unique<EmbryoWorker>(problem_, engine_);
  }
  std::string describe(uint32_t changes) const override { return describeEmbryoChanges(changes); }

  /// Stripping grows the genome hundreds of times, and a run asks for the same text again and again.
  std::string print(const Bytes& genotype) const override {
    constexpr size_t kWitnesses = 8;
    const std::scoped_lock lock(mutex_);
    if (genotype == printed_.first) return printed_.second;
    Laboratory laboratory(problem_, engine_);
    for (uint64_t seed = 0; laboratory.seeds.size() < kWitnesses; ++seed) laboratory.seeds.push_back(~seed);
    printed_ = {genotype, laboratory.encoding->print(unpack<Alleles>(genotype), laboratory.seeds)};
    return printed_.second;
  }

  Measures measure(const Bytes& genotype) const override {
    Laboratory laboratory(problem_, engine_);
    Measures means{{"epochs", 0}, {"neurons", 0}, {"pHid1", 0}, {"pHid2", 0}, {"pHid12", 0}};
    const std::vector<embryo::Network> networks =
        laboratory.encoding->develop(unpack<Alleles>(genotype), laboratory.seeds);
    for (size_t trial = 0; trial < networks.size(); ++trial) {
      const embryo::Outcome outcome = laboratory.nursery.assess(networks[trial], laboratory.seeds[trial]);
      const auto [first, other, several] = outcome.modularity;
      const std::array<double, 5> values{double(outcome.learning.epochs), double(outcome.neurons), first,
                                         other, several};
      for (size_t index = 0; index < values.size(); ++index)
        means[index].second += values[index] / double(networks.size());
    }
    return means;
  }

 private:
  EmbryoProblem problem_;
  const Engine& engine_;
  mutable std::mutex mutex_;
  mutable std::pair<Bytes, std::string> printed_;
};

}  // namespace

std::unique_ptr<Search> makeEmbryoSearch(EmbryoProblem problem, const Engine& engine) {
  return std::make_unique<EmbryoSearch>(std::move(problem), engine);
}

}  // namespace neurula::evolve
