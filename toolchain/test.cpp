#include "toolchain/test.hpp"

#include <cmath>

#include "compiler/ir/optimise.hpp"
#include "runtime/world/claim_judge.hpp"
#include "runtime/world/wiring_watch.hpp"
#include "toolchain/embryo/score.hpp"

namespace neurula {
namespace {

struct Finding {
  std::optional<Verdict::Counterexample> failure;
  std::optional<WiringWatch::Overlap> overlap;
};

Finding judgeLife(Nursery& nursery, const Executable& executable, const Expectation& expectation,
                  uint64_t seed) {
  WiringWatch watch;
  std::vector<ClaimJudge> judges;
  std::vector<Observer*> observers{&watch};
  judges.reserve(expectation.claims.size());
  for (const Claim& claim : expectation.claims) {
    observers.push_back(&judges.emplace_back(claim, nursery.world()));
    for (const Gauge& gauge : judges.back().gauges()) watch.expectAt(gauge.firstStep().value_or(kMaxSteps));
  }
  const Outcome outcome = nursery.live(executable, seed, {observers});
  for (size_t i = 0; i < judges.size(); ++i)
    if (std::optional<std::string> seen = judges[i].failure(outcome, nursery.organism()))
      return {Verdict::Counterexample{seed, &expectation.claims[i], std::move(*seen)}, watch.overlap()};
  return {std::nullopt, watch.overlap()};
}

std::vector<Finding> judgeEmbryos(const EmbryoCandidate& candidate, const Expectation& expectation,
                                  uint64_t firstSeed, const Engine& engine, Threads& threads) {
  std::vector<Finding> findings;
  score({&candidate, 1}, {firstSeed, expectation.seeds}, engine, threads,
        [&](size_t /*candidate*/, uint64_t seed, const embryo::Outcome& outcome) {
          Finding& finding = findings.emplace_back();
          for (const Claim& claim : expectation.claims)
            if (std::optional<std::string> seen = failureOf(claim, outcome); seen && !finding.failure)
              finding.failure = {seed, &claim, std::move(*seen)};
        });
  return findings;
}

std::vector<Finding> judgeLives(const ir::Genome& genome, const Venue& venue, const Expectation& expectation,
                                uint64_t firstSeed, const Engine& engine, Threads& threads) {
  const Executable executable(optimise(genome, ir::Observed::Behaviour), engine, *venue.world,
                              expectation.seeds);
  std::vector<std::unique_ptr<Nursery>> nurseries(threads.count());
  std::vector<Finding> findings(expectation.seeds);
  threads.forEach(expectation.seeds, [&](size_t life, size_t thread) {
    if (!nurseries[thread]) nurseries[thread] = std::make_unique<Nursery>(venue);
    findings[life] = judgeLife(*nurseries[thread], executable, expectation, firstSeed + life);
  });
  return findings;
}

}  // namespace

Verdict test(const ir::Genome& genome, const AnyWorld& world, const Expectation& expectation,
             uint64_t firstSeed, const Engine& engine, Threads& threads) {
  const std::vector<Finding> findings =
      world.embryo ? judgeEmbryos({genome, world.embryo}, expectation, firstSeed, engine, threads)
                   : judgeLives(genome, Venue(world.world), expectation, firstSeed, engine, threads);
  constexpr double kRoundingSlack = 1e-9;  // 0.07 * 100 is a hair over 7.
  Verdict verdict{.needed = static_cast<uint64_t>(std::ceil(
                      expectation.share * static_cast<double>(expectation.seeds) - kRoundingSlack))};
  for (const auto& [failure, overlap] : findings) {
    verdict.wiredLate += overlap ? 1 : 0;
    if (overlap) verdict.latestWiring = std::max(verdict.latestWiring, overlap->lastWired);
    if (!failure) ++verdict.passed;
    if (!verdict.counterexample) verdict.counterexample = failure;
  }
  return verdict;
}

}  // namespace neurula
