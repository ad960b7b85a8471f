// Prints how many lives a second an embryo search has with the tuned learner, and with the tests' plain one.
#include <chrono>

#include "evolve/coordinator.hpp"
#include "evolve/embryo/embryo_search.hpp"
#include "tests/support/plain_learner.hpp"
#include "toolchain/engines.hpp"

namespace neurula {
namespace {

double livesPerSecond(evolve::EmbryoProblem problem) {
  constexpr uint64_t kLives = 800;
  const std::atomic<bool> stop = false;
  const auto engine = makeEngine(EngineKind::Auto);
  const auto start = std::chrono::steady_clock::now();
  double lives = 0;
  for (problem.seed = 1000; problem.seed < 1003; ++problem.seed) {
    const auto search = makeEmbryoSearch(problem, *engine);
    lives +=
        static_cast<double>(coordinate(*search, *makeThreadCrew(*search, 1), {}, {4, kLives, stop}).lives);
  }
  return lives / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace
}  // namespace neurula

int main() {
  using namespace neurula;
  evolve::EmbryoProblem problem{std::make_shared<embryo::World>(embryo::resolve({}))};
  const double tuned = livesPerSecond(problem);
  problem.makeLearner = [world = problem.world] { return std::make_unique<testing::PlainLearner>(*world); };
  const double plain = livesPerSecond(problem);
  fmt::print("{:.0f} lives a second, and {:.1f} with the plain learner: {:.0f}x\n", tuned, plain,
             tuned / plain);
}
