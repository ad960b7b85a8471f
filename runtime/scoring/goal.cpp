#include "runtime/scoring/goal.hpp"

#include <algorithm>

namespace neurula {

bool Goal::hasBinaryTolerances() const {
  return std::ranges::all_of(tolerances, [](float each) { return each == kBinaryTolerance; });
}

bool Goal::passes(const Outcome& outcome) const {
  if (isEpisodic) return meanReturn && outcome.totalReward >= *meanReturn;
  return outcome.scoredSteps > 0 && outcome.misses == 0;
}

std::optional<Expectation> Goal::rule() const {
  constexpr double kShareOfLives = 0.95;
  Expectation rule{.name = "the task is solved"};
  if (isEpisodic && meanReturn && meanReturn == highestReturn) {
    rule.claims = {Claim::parse("worst_error < 0.5", {})};  // The mean gets there only if no episode fails.
    return rule;
  }
  if (isEpisodic) {
    rule.meanReturn = meanReturn;
    return meanReturn ? std::optional(rule) : std::nullopt;
  }
  rule.claims = {Claim::parse(hasBinaryTolerances() ? "worst_error < 0.5" : "misses == 0", {})};
  rule.share = kShareOfLives;
  return rule;
}

bool ConstantBaseline::isBeatenBy(double meanFitness, double meanWorstError) const {
  constexpr double kRoundingSlack = 1e-6;  // Rewards are float32.
  return meanFitness > fitness + kRoundingSlack || meanWorstError < worstError - kRoundingSlack;
}

}  // namespace neurula
