// Prints how many lives a second an embryo search has with the tuned learner, and with the tests' plain one.
#include <chrono>

#include "evolve/coordinator.hpp"
#include "evolve/embryo/embryo_search.hpp"
#include "tests/support/plain_learner.hpp"
#include "toolchain/engines/engines.hpp"

namespace neurula {
namespace {

double livesPerSecond(const evolve::LearnerFactory& makeLearner) {
  constexpr uint64_t kLives = 800;
  const std::atomic<bool> stop = false;
  const auto engine = makeEngine(EngineKind::Auto);
  const auto start = std::chrono::steady_clock::now();
  double lives = 0;
  const std::array worlds{NamedWorld{"", std::make_shared<embryo::World>(embryo::resolve({}))}};
  for (uint64_t seed = 1000; seed < 1003; ++seed) {
    const auto problem = std::make_shared<evolve::Problem>(
        evolve::Problem{.criteria = evolve::Criteria(worlds), .seed = seed});
    const auto search = makeEmbryoSearch(problem, *engine, false, makeLearner);
    lives += static_cast<double>(
        coordinate(*search, *makeThreadExecutor(*search, 1), {}, {4, kLives, stop}).lives);
  }
  return lives / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace
}  // namespace neurula

int main() {
  using namespace neurula;
  const double tuned = livesPerSecond({});
  const double plain = livesPerSecond(
      [](const embryo::World& world) { return std::make_unique<testing::PlainLearner>(world); });
  fmt::print("{:.0f} lives a second, and {:.1f} with the plain learner: {:.0f}x\n", tuned, plain,
             tuned / plain);
}
