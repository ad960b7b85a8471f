#include "toolchain/measure/test.hpp"

#include <set>

namespace neurula {
namespace {

/// Counts a life toward the expectation whose claims start at `firstClaim` of the life's query.
void count(const Score& score, size_t firstClaim, TestResult& result) {
  const LifeFindings& findings = score.findings;
  const size_t claims = result.verdict.expectation().claims.size();
  result.verdict.add(score.seed, score.outcome, std::span(findings.failures).subspan(firstClaim, claims));
  if (!findings.wiring) return;

  uint64_t firstJudged = findings.wiring->firstScored;
  for (const uint64_t step : std::span(findings.firstSteps).subspan(firstClaim, claims))
    firstJudged = std::min(firstJudged, step);
  if (findings.wiring->lastWired < firstJudged) return;
  ++result.wiredLate;
  result.latestWiring = std::max(result.latestWiring, findings.wiring->lastWired);
}

}  // namespace

std::vector<TestResult> test(const Candidate& candidate, std::span<const Expectation> expectations,
                             uint64_t firstSeed, const Engine& engine, Threads& threads) {
  std::vector<TestResult> results;
  std::set<uint64_t> seedCounts;
  for (const Expectation& expectation : expectations) {
    results.push_back({Verdict(expectation)});
    seedCounts.insert(expectation.seeds);
  }

  // Each stretch of seeds is lived once, for the expectations that reach its end.
  uint64_t lived = 0;
  for (const uint64_t end : seedCounts) {
    LifeQuery query{.timesWiring = true};
    std::vector<TestResult*> open;
    for (TestResult& result : results) {
      if (result.verdict.expectation().seeds < end) continue;
      open.push_back(&result);
      for (const Claim& claim : result.verdict.expectation().claims) query.claims.push_back(&claim);
    }
    const auto countAll = [&](const std::vector<Score>& scores) {
      for (const Score& each : scores) {
        size_t firstClaim = 0;
        for (TestResult* result : open) {
          count(each, firstClaim, *result);
          firstClaim += result->verdict.expectation().claims.size();
        }
      }
    };
    score(std::array{Candidate{candidate.genome, candidate.world, &query}}, {firstSeed + lived, end - lived},
          engine, threads,
          [&](std::vector<Score> scores) { return std::bind_front(countAll, std::move(scores)); });
    lived = end;
  }
  return results;
}

}  // namespace neurula
