#include "runtime/lattice_life/simulator.hpp"

#include <xxhash.h>

#include <map>
#include <mutex>

#include "runtime/lattice_life/claim_judge.hpp"
#include "runtime/lattice_life/wiring_watch.hpp"

namespace neurula {
namespace {

struct OutputHasher final : Observer {
  void observe(const Step& step) override {
    hash = XXH3_64bits_withSeed(step.organism.outputs().data(), step.organism.outputs().size_bytes(), hash);
  }

  uint64_t hash = 0;
};

bool needsOrganism(const LifeRequest& request) {
  return request.query != nullptr && request.query->needsOrganism();
}

}  // namespace

LatticeExecutable::LatticeExecutable(const ir::Genome& genome, const Engine& engine,
                                     const LatticeWorld& world, uint64_t lives, ir::Exposure exposure)
    : program_(ir::lower(genome, exposure)) {
  // Where an accelerator takes the lives, too few are left here to repay compiling.
  const bool isForAccelerator = program_.fates.empty() && engine.accelerates(world);
  kernel_ = engine.kernelFor(program_.kernel, workloadOf(world, isForAccelerator ? 0 : lives));
  if (auto factory = engine.circuitFactory(world.tissue.adultAt.has_value()))
    circuits_.emplace(std::move(factory));
}

Workload workloadOf(const LatticeWorld& world, uint64_t lives) {
  // In a longer life the organism may soon leave the genes' kernel for a circuit.
  constexpr uint64_t kShortLife = 400;
  return {static_cast<double>(world.steps) * static_cast<double>(lives),
          Grid(world.tissue.size).interior().size(),
          world.goal.isEpisodic || world.trials() > 0 || world.steps > kShortLife};
}

std::shared_ptr<const TissueContext> sharedContext(const Tissue& tissue, uint64_t lifetime,
                                                   ir::SimdLevel level) {
  static std::mutex mutex;
  static std::map<std::tuple<Tissue, uint64_t, ir::SimdLevel>, std::weak_ptr<const TissueContext>> contexts;
  const std::scoped_lock lock(mutex);
  const std::tuple key(tissue, lifetime, level);
  if (std::shared_ptr<const TissueContext> context = contexts[key].lock()) return context;
  std::erase_if(contexts, [](const auto& entry) { return entry.second.expired(); });
  const auto context = std::make_shared<const TissueContext>(tissue, lifetime, level);
  contexts[key] = context;
  return context;
}

LatticeSimulator::LatticeSimulator(std::shared_ptr<const LatticeWorld> world, const SimulatorOptions& options,
                                   ir::SimdLevel level)
    : world_(std::move(world)),

      team_{options.threads, options.parallelFor},
      organism_(sharedContext(world_->tissue, world_->steps, level)),
      accelerator_(options.engine == nullptr ? nullptr : options.engine->acceleratorFor(*world_)) {
  if (team_.size > 1 && world_->sharesLifeAmongThreads()) organism_.setTeam(&team_);
}

void LatticeSimulator::live(std::span<LifeRequest> batch, const std::atomic<bool>* stop) {
  // A core lives fewer than these in the time that an accelerator takes over one.
  constexpr size_t kFewestToAccelerate = 4;
  if (accelerator_ && batch.size() >= kFewestToAccelerate && std::ranges::none_of(batch, needsOrganism))
    accelerator_->liveWhatFits(batch);

  for (LifeRequest& request : batch) {
    const LifeOptions options{.errors = request.errors,
                              .neuronCap = request.neuronCap,
                              .stop = stop,
                              .observed = ir::Observed::Behaviour,
                              .episodes = &episodes_};
    if (needsOrganism(request)) {
      liveObserved(request, options);
      continue;
    }
    if (!request.outcome)
      request.outcome =
          live(static_cast<const LatticeExecutable&>(*request.executable), request.seed, options);
    if (request.query != nullptr) request.findings = world_->judge(*request.query, *request.outcome);
  }
}

Outcome LatticeSimulator::live(const LatticeExecutable& executable, uint64_t seed, const LifeOptions& options,
                               const OrganismState* from) {
  if (from == nullptr) {
    organism_.startLife(executable.program(), executable.kernel(), world_->growthSeed(seed));
  } else {
    organism_.restore(executable.program(), executable.kernel(), world_->growthSeed(seed), *from);
  }
  return Life(organism_, *world_, options, executable.circuits()).run(seed);
}

void LatticeSimulator::liveObserved(LifeRequest& request, LifeOptions options) {
  const LifeQuery& query = *request.query;
  ClaimJudge judge(query.claims, *world_);
  const auto& executable = static_cast<const LatticeExecutable&>(*request.executable);
  Outcome unrepaired;
  if (judge.measuresRepair())
    unrepaired = live(executable, request.seed,
                      {.neuronCap = options.neuronCap,
                       .stop = options.stop,
                       .observed = options.observed,
                       .blocksRegrowth = true});

  WiringWatch wiring;
  OutputHasher outputs;
  std::optional<OutputRecord> record;
  std::vector<Observer*> observers{&judge};
  if (query.timesWiring) observers.push_back(&wiring);
  // Of a data set only the scored outputs matter, and a record of those lets its rows run in lanes.
  if (query.hashesOutputs && world_->data && !judge.needsEveryStep()) {
    options.record = &record.emplace(world_->tissue.actuators, world_->task->situations());
  } else if (query.hashesOutputs) {
    observers.push_back(&outputs);
  }
  options.observers = observers;
  request.outcome = live(executable, request.seed, options);
  if (record) outputs.hash = XXH3_64bits(record->all().data(), record->all().size_bytes());
  request.findings = judge.findings(*request.outcome, organism_, unrepaired);
  request.findings.wiring = wiring.times();
  request.findings.outputHash = outputs.hash;
}

}  // namespace neurula
