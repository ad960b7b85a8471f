#include "evolve/lattice/lattice_search.hpp"

#include "evolve/lattice/champion.hpp"
#include "evolve/lattice/island.hpp"
#include "evolve/lattice/variation.hpp"

namespace neurula::evolve {
namespace {

class LatticeWorker final : public Worker {
 public:
  LatticeWorker(const LatticeProblem& problem, const Venue& venue, const Engine& engine)
      : problem_(problem),
        kind_(problem.method == Method::Paper ? kPaperIsland : kLexicaseIsland),
        assessor_(venue, engine) {}

  EpochResult runEpoch(const EpochJob& job, const std::atomic<bool>& stop) override {
    Epoch epoch(job, problem_.settings, problem_.ancestor, problem_.seed, assessor_, stop);
    return kind_.runEpoch(epoch);
  }

  void validate(const EpochResult& result) override { kind_.validate(result, problem_.settings, assessor_); }

  Champion examine(const Contender& contender, Occasion occasion, uint32_t number, uint64_t mostLives,
                   const std::atomic<bool>& stop) override {
    const Random random(problem_.seed, Random::Purpose::Examination, static_cast<uint32_t>(occasion), number);
    auto [genome, champion] =
        examineGenome(unpack<ir::Genome>(contender.genotype), occasion, mostLives, assessor_, random, stop);
    champion.contender = {pack(genome), champion.trials > 0 ? champion.contender.fitness : contender.fitness,
                          contender.merit, contender.lineage};
    return champion;
  }

 private:
  const LatticeProblem& problem_;
  const IslandKind& kind_;
  Assessor assessor_;
};

class LatticeSearch final : public Search {
 public:
  LatticeSearch(LatticeProblem problem, const Engine& engine)
      : problem_(std::move(problem)), venue_(problem_.world), engine_(engine) {}

  /// Epochs start short, so that an easy task is not overshot, and grow so that a hard one spends its time
  /// living.
  Pace pace() const override {
    return {.shortestEpoch = 16,
            .longestEpoch = problem_.settings.longestEpoch,
            .longestTrial = kLongestTrial,
            .longestExamination = 4000};
  }
  std::unique_ptr<Worker> makeWorker() const override {
    return std::make_unique<LatticeWorker>(problem_, venue_, engine_);
  }
  std::string print(const Bytes& genotype) const override { return ir::print(unpack<ir::Genome>(genotype)); }
  std::string describe(uint32_t changes) const override { return describeChanges(changes); }

 private:
  LatticeProblem problem_;
  Venue venue_;
  const Engine& engine_;
};

}  // namespace

std::unique_ptr<Search> makeLatticeSearch(LatticeProblem problem, const Engine& engine) {
  return std::make_unique<LatticeSearch>(std::move(problem), engine);
}

}  // namespace neurula::evolve
