#include "toolchain/test.hpp"

#include <cmath>

#include "compiler/ir/optimise.hpp"

namespace neurula {
namespace {

std::optional<Verdict::Counterexample> judgeLife(Nursery& nursery, const Executable& executable,
                                                 const Expectation& expectation, uint64_t seed) {
  std::vector<ClaimJudge> judges;
  std::vector<Observer*> observers;
  judges.reserve(expectation.claims.size());
  for (const Claim& claim : expectation.claims)
    observers.push_back(&judges.emplace_back(claim, nursery.world()));
  const Outcome outcome = nursery.live(executable, seed, {observers});
  for (size_t i = 0; i < judges.size(); ++i)
    if (!judges[i].holds(outcome))
      return Verdict::Counterexample{seed, &expectation.claims[i], judges[i].seen(outcome)};
  return std::nullopt;
}

}  // namespace

Verdict test(const ir::Genome& genome, const Venue& venue, const Expectation& expectation, uint64_t firstSeed,
             const Engine& engine, Threads& threads) {
  const Executable executable(optimise(genome, ir::Observed::Behaviour), engine, *venue.world,
                              expectation.seeds);
  std::vector<std::unique_ptr<Nursery>> nurseries(threads.count());
  std::vector<std::optional<Verdict::Counterexample>> failures(expectation.seeds);
  threads.forEach(expectation.seeds, [&](size_t life, size_t thread) {
    if (!nurseries[thread]) nurseries[thread] = std::make_unique<Nursery>(venue);
    failures[life] = judgeLife(*nurseries[thread], executable, expectation, firstSeed + life);
  });

  constexpr double kRoundingSlack = 1e-9;  // 0.07 * 100 is a hair over 7.
  Verdict verdict{.needed = static_cast<uint64_t>(std::ceil(
                      expectation.share * static_cast<double>(expectation.seeds) - kRoundingSlack))};
  for (const auto& failure : failures) {
    if (!failure) ++verdict.passed;
    if (!verdict.counterexample) verdict.counterexample = failure;
  }
  return verdict;
}

}  // namespace neurula
