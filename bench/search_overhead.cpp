// Prints how many lives a second a search has, beside those of the same genomes with nothing to do but live.
#include <chrono>

#include "evolve/coordinator.hpp"
#include "evolve/lattice/lattice_search.hpp"
#include "runtime/interpreter/interpreter.hpp"
#include "toolchain/engines.hpp"

namespace neurula {
namespace {

/// Interprets, and keeps a sample of the programs that it is given.
struct SamplingEngine final : Engine {
  std::unique_ptr<ir::Kernel> kernelFor(const ir::Program& program, const World& /*world*/, uint64_t /*lives*/) const override {
    if (count++ % 50 == 0) sample.push_back(program);
    return std::make_unique<Interpreter>(program.kernel, ir::hostSimdLevel());
  }

  mutable uint64_t count = 0;
  mutable std::vector<ir::Program> sample;
};

template <class Work>
double livesPerSecond(Work work) {
  const auto start = std::chrono::steady_clock::now();
  const auto lives = static_cast<double>(work());
  return lives / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A tumour's life is cut short, as it is in the search. `score` would live it out, and be the slower for it.
uint64_t liveSample(std::span<const ir::Program> sample, const Venue& venue) {
  constexpr uint64_t kSeeds = 20;
  Organism organism(venue.habitat);
  for (const ir::Program& program : sample) {
    const Interpreter kernel(program.kernel, ir::hostSimdLevel());
    for (uint64_t seed = 0; seed < kSeeds; ++seed) {
      organism.conceive(program, kernel, seed);
      Life(organism, *venue.world, {.neuronCap = 16}).run(seed);
    }
  }
  return sample.size() * kSeeds;
}

void measure(const std::string& task) {
  const auto world = std::make_shared<const World>(resolve({.task = TaskSource{.name = task}}, {}));
  const std::atomic<bool> stop = false;
  const SamplingEngine engine;
  const double searching = livesPerSecond([&] {
    uint64_t lives = 0;
    for (uint64_t seed = 0; lives < 50'000; ++seed) {
      const auto search = evolve::makeLatticeSearch({.world = world, .seed = seed}, engine);
      lives += coordinate(*search, {}, {8, 50'000, 1, stop, [](const auto&...) {}}).lives;
    }
    return lives;
  });
  const double living = livesPerSecond([&] { return liveSample(engine.sample, Venue(world)); });
  fmt::print("| `{}` | {:.0f} | {:.0f} | {:.0f}% |\n", task, searching, living, 100 * searching / living);
}

}  // namespace
}  // namespace neurula

int main() {
  fmt::print("| Task | Search | Lives alone | Share |\n|---|---|---|---|\n");
  for (const char* task : {"parity3", "conditioning"}) neurula::measure(task);
}
