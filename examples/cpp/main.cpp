// Scores the standard library's XOR genome on all cores, and then steps one organism by hand.
#include <neurula.hpp>

int main() try {
  using namespace neurula;
  const Specimen specimen = Loader().load(standardLibraryFolder() / "xor.genome");
  const ir::Genome& genome = specimen.module.genome;

  constexpr uint64_t kSeeds = 1000;
  double total = 0;
  Threads threads(0);
  score(std::array{Candidate{genome, specimen.world}}, {0, kSeeds}, *makeEngine(EngineKind::Auto), threads,
        [&](std::vector<Score> scores) {
          return [&total, scores = std::move(scores)] {
            for (const Score& each : scores) total += each.outcome.fitness;
          };
        });
  fmt::print("Mean fitness: {:.3f}\n", total / kSeeds);

  SteppedLife life(genome, *specimen.world, /*seed=*/0);
  for (const std::array<float, 2> inputs : {std::array{0.0F, 0.0F}, {0, 1}, {1, 1}}) {
    for (int step = 0; step < 60; ++step) life.step(inputs);
    fmt::print("{} xor {} = {:.0f}\n", inputs[0], inputs[1], life.step(inputs)[0]);
  }
} catch (const neurula::Error& error) {
  fmt::print(stderr, "{}", error.what());
  return 1;
}
