// Prints how many lives a second an island has, as a share of what `score` has on the genomes that it breeds.
#include <chrono>

#include "compiler/check/checker.hpp"
#include "evolve/lattice/lattice_search.hpp"
#include "runtime/lattice_life/world.hpp"
#include "toolchain/engines/engines.hpp"
#include "toolchain/measure/score.hpp"

namespace neurula {
namespace {

template <class Work>
double livesPerSecond(Work work) {
  const auto start = std::chrono::steady_clock::now();
  const auto lives = static_cast<double>(work());
  return lives / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Runs islands until each seems to have solved the task, and keeps the best genome of every epoch.
uint64_t search(const std::shared_ptr<const LatticeWorld>& world, const Engine& engine,
                std::vector<std::string>& sample) {
  constexpr uint64_t kLives = 50'000;
  constexpr uint64_t kQuota = 256;
  const std::atomic<bool> stop = false;
  const auto problem =
      std::make_shared<evolve::Problem>(evolve::Problem{evolve::Criteria(std::array{NamedWorld{"", world}})});
  const auto search = evolve::latticeMethods().front().makeSearch(problem, engine);
  const auto worker = search->makeWorker();
  uint64_t lives = 0;
  for (evolve::EpochJob job{.quota = kQuota, .limit = kQuota}; lives < kLives; ++job.epoch) {
    evolve::EpochResult result = worker->runEpoch(job, stop);
    lives += result.lives;
    sample.push_back(search->print(result.best.genotype));
    job.state = result.nominates ? "" : std::move(result.state);
  }
  return lives;
}

uint64_t scoreAll(std::span<const std::string> sample, const std::shared_ptr<const LatticeWorld>& world,
                  const Engine& engine, uint64_t seeds) {
  std::vector<Candidate> candidates;
  for (const std::string& text : sample)
    candidates.push_back({check(std::make_shared<Source>("sample", text)).genome, world});
  Threads alone(1);
  score(candidates, {0, seeds}, engine, alone, [](const std::vector<Score>&) { return [] {}; });
  return candidates.size() * seeds;
}

void measure(const std::string& task) {
  const auto world =
      std::make_shared<const LatticeWorld>(resolveLattice({.task = TaskSource{.name = task}}, {}));
  const auto engine = makeEngine(EngineKind::Auto);
  std::vector<std::string> sample;
  const double searching = livesPerSecond([&] { return search(world, *engine, sample); });
  fmt::print("| `{}` | {:.0f} |", task, searching);
  for (const uint64_t seeds : {1, 5, 200})
    fmt::print(" {:.0f}% |",
               100 * searching / livesPerSecond([&] { return scoreAll(sample, world, *engine, seeds); }));
  fmt::print("\n");
}

}  // namespace
}  // namespace neurula

int main() {
  fmt::print("| Task | Lives a second | Of `score`, 1 seed | 5 seeds | 200 seeds |\n|---|---|---|---|---|\n");
  for (const char* task : {"xor", "parity3", "conditioning"}) neurula::measure(task);
}
