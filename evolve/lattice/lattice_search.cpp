#include "evolve/lattice/lattice_search.hpp"

#include "compiler/ir/optimise.hpp"
#include "evolve/lattice/island.hpp"
#include "evolve/lattice/strip.hpp"
#include "evolve/variation/variation.hpp"

namespace neurula::evolve {
namespace {

class LatticeWorker final : public Worker {
 public:
  LatticeWorker(const Problem& problem, const IslandMethod& method, const LatticeSettings& settings,
                const Engine& engine)
      : problem_(problem), method_(method), settings_(settings), evaluator_(problem.criteria, engine) {}

  EpochResult runEpoch(const EpochJob& job, const std::atomic<bool>& stop) override {
    Epoch epoch(job, problem_, settings_, evaluator_, stop);
    return method_.runEpoch(epoch);
  }

  void validate(const EpochResult& result) override {
    method_.validate(result, settings_, evaluator_);
    requireValid(result.best.genotype.empty() ||
                 problem_.criteria.admits(unpack<ir::Genome>(result.best.genotype)));
  }

  void live(const Bytes& genotype, size_t scenario, std::span<LifeRequest> batch,
            const std::atomic<bool>& stop) override {
    if (genotype != recent_[0].first) std::swap(recent_[0], recent_[1]);
    if (genotype != recent_[0].first)
      recent_[0] = {genotype,
                    evaluator_.compile(optimise(unpack<ir::Genome>(genotype), ir::Observed::Behaviour))};
    for (LifeRequest& request : batch) request.executable = recent_[0].second[scenario].get();
    evaluator_.simulator(scenario).live(batch, &stop);
  }

  Bytes strip(const Bytes& genotype, const Acceptance& accepts) override {
    return pack(stripGenome(unpack<ir::Genome>(genotype),
                            [&](const ir::Genome& genome) { return accepts(pack(genome)); }));
  }

 private:
  const Problem& problem_;
  const IslandMethod& method_;
  const LatticeSettings& settings_;
  Evaluator evaluator_;
  /// The last two genotypes that `live` was given, since an examination may compare two life by life.
  std::array<std::pair<Bytes, Evaluator::Compiled>, 2> recent_;
};

class LatticeSearch final : public Search {
 public:
  LatticeSearch(std::shared_ptr<const Problem> shared, const IslandMethod& method, const Engine& engine)
      : Search(std::move(shared)),
        method_(method),
        settings_(settingsFrom(method.settings(), problem().settings)),
        engine_(engine) {}

  /// Epochs start short, so that an easy task is not overshot, and grow so that a hard one spends its time
  /// living.
  Pace pace() const override {
    return {.shortestEpoch = 16, .longestEpoch = settings_.longestEpoch, .longestTrial = kLongestTrial};
  }
  std::unique_ptr<Worker> makeWorker() const override {
    return std::make_unique<LatticeWorker>(problem(), method_, settings_, engine_);
  }
  std::string print(const Bytes& genotype) const override { return ir::print(unpack<ir::Genome>(genotype)); }
  std::string describe(uint32_t changes) const override { return describeChanges(changes); }
  Bytes upgradeIsland(const Bytes& state) const override { return method_.upgradeIsland(state); }

 private:
  const IslandMethod& method_;
  LatticeSettings settings_;
  const Engine& engine_;
};

template <const IslandMethod& method>
std::unique_ptr<Search> makeSearch(std::shared_ptr<const Problem> problem, const Engine& engine) {
  return std::make_unique<LatticeSearch>(std::move(problem), method, engine);
}

constexpr auto kMethods = std::to_array<Method>({
    {"lexicase", 8, 5'000'000, settle<LatticeSettings::lexicaseTable>, makeSearch<kLexicaseIsland>},
    {"paper", 8, 5'000'000, settle<LatticeSettings::paperTable>, makeSearch<kPaperIsland>},
});

}  // namespace

std::span<const Method> latticeMethods() { return kMethods; }

}  // namespace neurula::evolve
