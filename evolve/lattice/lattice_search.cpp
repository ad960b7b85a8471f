#include "evolve/lattice/lattice_search.hpp"

#include "evolve/lattice/elites_state.hpp"
#include "evolve/lattice/island.hpp"
#include "evolve/lattice/lexicase_state.hpp"
#include "evolve/lattice/strip.hpp"
#include "evolve/variation/variation.hpp"
#include "runtime/lattice_life/claim_judge.hpp"

namespace neurula::evolve {
namespace {

std::string printLatticeGenotype(const Bytes& genotype) { return ir::print(unpack<ir::Genome>(genotype)); }

class LatticeWorker final : public Worker {
 public:
  LatticeWorker(const Problem& problem, const IslandMethod& method, const LatticeSettings& settings,
                const Engine& engine)
      : problem_(problem),
        method_(method),
        settings_(settings),
        engine_(engine),
        evaluator_(problem.criteria, engine, settings.mapped().probes()),
        simulators_(problem.criteria.scenarios().size()) {}

  EpochResult runEpoch(const EpochJob& job, const std::atomic<bool>& stop) override {
    Epoch epoch(job, problem_, settings_, evaluator_, stop);
    return method_.runEpoch(epoch);
  }

  void validate(const EpochResult& result) override {
    method_.validate(result, settings_, evaluator_);
    if (result.best.genotype.empty()) return;
    const auto best = unpack<ir::Genome>(result.best.genotype);
    requireValid(problem_.criteria.admits(best) && !settings_.operations.firstStranger(best));
  }

  void live(const Bytes& genotype, size_t scenario, std::span<LifeRequest> batch,
            const std::atomic<bool>& stop) override {
    if (genotype != recent_[0].first) std::swap(recent_[0], recent_[1]);
    const std::span<const Criteria::Scenario> scenarios = problem_.criteria.scenarios();
    if (genotype != recent_[0].first) {
      recent_[0] = {genotype, Evaluator::Compiled()};
      for (const Criteria::Scenario& each : scenarios)
        recent_[0].second.push_back(each.world->compile(unpack<ir::Genome>(genotype), engine_, 1));
    }
    for (LifeRequest& request : batch) request.executable = recent_[0].second[scenario].get();
    std::unique_ptr<Simulator>& simulator = simulators_[scenario];
    if (!simulator) simulator = scenarios[scenario].world->makeSimulator({.engine = &engine_});
    simulator->live(batch, &stop);
  }

  Bytes strip(const Bytes& genotype, const Acceptance& accepts) override {
    // Stripping writes no new operation but a `NOC` for an empty condition, which may go again.
    const auto conformed = [&](const ir::Genome& genome) {
      EditableGenome editable(genome);
      settings_.operations.conform(editable);
      return pack(editable.toGenome());
    };
    return conformed(stripGenome(
        unpack<ir::Genome>(genotype), [&](const ir::Genome& genome) { return accepts(conformed(genome)); },
        std::bind_front(&Evaluator::optimised, &evaluator_)));
  }

 private:
  const Problem& problem_;
  const IslandMethod& method_;
  const LatticeSettings& settings_;
  const Engine& engine_;
  Evaluator evaluator_;
  /// For `live`, by scenario. The evaluator's own may have only a part of a scenario's rows.
  std::vector<std::unique_ptr<Simulator>> simulators_;
  /// The last two genotypes that `live` was given, since an examination may compare two life by life.
  std::array<std::pair<Bytes, Evaluator::Compiled>, 2> recent_;
};

/// Whether the set has all that the tuner builds its networks from. Their terms are fitted to each other, so
/// no atom in them can stand in for another.
bool allowsTuning(const OperationSet& operations) {
  using enum ir::Op;
  return operations.hasAll({Sup, Nny, Add, Sub, Mul, Noc, Prd, Ext, Inh, Spl, Gdr, Gra});
}

/// Throws `Error` for a measure that names a cell or a step which the world lacks.
void requireMeasurable(const Measures& measures, const World& world) {
  const std::vector<const Claim*> probes = measures.probes();
  if (probes.empty()) return;
  const ClaimJudge judge(probes, *asLattice(*world.forSelection()));
}

class LatticeSearch final : public Search {
 public:
  LatticeSearch(std::shared_ptr<const Problem> shared, const IslandMethod& method, const Engine& engine)
      : Search(std::move(shared)),
        method_(method),
        settings_(settingsFrom(method.settings(), problem().settings)),
        engine_(engine) {
    if (Notation(settings_.notation) == Notation::Paper && problem().criteria.periphery().isToBeFilled)
      throw Error("segments and patterns need `axis`, which the paper's notation does not have",
                  "leave out `notation=paper`");
    const OperationSet& operations = settings_.operations;
    operations.requireEnoughFor(problem().criteria.periphery());
    for (const ir::Genome& ancestor : problem().ancestors)
      if (const std::optional<ir::Op> op = operations.firstStranger(ancestor))
        throw Error(
            fmt::format("the genome to start from has `{}`, and `operations` does not", info(*op).spelling));
    settings_.tuning &= allowsTuning(operations);
    requireMeasurable(settings_.mapped(), *problem().criteria.scenarios().front().world);
  }

  /// Epochs start short, so that an easy task is not overshot, and grow so that a hard one spends its time
  /// living.
  Pace pace() const override {
    return {.shortestEpoch = 16, .longestEpoch = settings_.longestEpoch, .longestTrial = kLongestTrial};
  }
  bool stopsWhenSolved() const override { return !keepsElites(); }
  std::unique_ptr<Worker> makeWorker() const override {
    return std::make_unique<LatticeWorker>(problem(), method_, settings_, engine_);
  }
  std::string print(const Bytes& genotype) const override { return printLatticeGenotype(genotype); }
  std::string describe(uint32_t changes) const override { return describeChanges(changes); }
  Bytes upgradeIsland(const Bytes& state) const override { return method_.upgradeIsland(state); }
  std::optional<EliteTable> elites(const EliteRequest& request) const override {
    if (!keepsElites()) return std::nullopt;
    Evaluator evaluator(problem().criteria, engine_, settings_.mapped().probes());
    return tabulateElites(request, problem(), settings_, evaluator);
  }

 private:
  bool keepsElites() const { return !settings_.mapped().list.empty(); }

  const IslandMethod& method_;
  LatticeSettings settings_;
  const Engine& engine_;
};

template <const IslandMethod& method>
std::unique_ptr<Search> makeSearch(std::shared_ptr<const Problem> problem, const Engine& engine) {
  return std::make_unique<LatticeSearch>(std::move(problem), method, engine);
}

constexpr auto kMethods = std::to_array<Method>({
    {"lexicase", 8, 5'000'000, settle<LatticeSettings::lexicaseTable>, makeSearch<kLexicaseIsland>,
     lexicaseGenotypes, printLatticeGenotype},
    {"paper", 8, 5'000'000, settle<LatticeSettings::paperTable>, makeSearch<kPaperIsland>, paperGenotypes,
     printLatticeGenotype},
    {"map-elites", 8, 100'000, settle<LatticeSettings::mapElitesTable>, makeSearch<kMapElitesIsland>,
     elitesGenotypes, printLatticeGenotype},
    {"pareto", 8, 100'000, settle<LatticeSettings::paretoTable>, makeSearch<kParetoIsland>, elitesGenotypes,
     printLatticeGenotype},
});

}  // namespace

std::span<const Method> latticeMethods() { return kMethods; }

}  // namespace neurula::evolve
