#include "runtime/scoring/goal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace neurula {

bool Goal::hasBinaryTolerances() const {
  return std::ranges::all_of(tolerances, [](float each) { return each == kBinaryTolerance; });
}

bool Goal::passes(const Outcome& outcome) const {
  if (isDataSet) {
    const double score = validation ? outcome.measures[validation->measure] : 0;
    return validation && score >= validation->least && score > validation->ofConstant;
  }
  if (isEpisodic) return meanReturn && outcome.totalReward >= *meanReturn;
  return outcome.scoredSteps > 0 && outcome.misses == 0;
}

std::optional<Expectation> Goal::rule() const {
  constexpr double kShareOfLives = 0.95;
  Expectation rule{.name = "the task is solved"};
  if (isDataSet) {
    if (!validation) return std::nullopt;
    const auto& [measure, name, least, ofConstant] = *validation;
    const std::string claim =
        least > ofConstant ? fmt::format("{} >= {}", name, least) : fmt::format("{} > {}", name, ofConstant);
    rule.claims = {Claim::parse(claim, {}, std::array{name})};
    rule.seeds = 1;  // A search's world fixes the seed that the organism grows from.
    return rule;
  }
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
  constexpr double kSlackOfFloats = 1e-6;  // Rewards are float32.
  return meanFitness > fitness + kSlackOfFloats || meanWorstError < worstError - kSlackOfFloats;
}

}  // namespace neurula
