#include "runtime/scoring/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/assert.hpp"

namespace neurula {
namespace {

/// 0.07 * 100 is a hair over 7, and a running mean can be a hair under the true one.
constexpr double kRoundingSlack = 1e-9;
/// A result is clear when it lies this many standard errors from what is expected.
constexpr double kClearMargin = 2;

}  // namespace

std::string Expectation::title() const {
  if (!name.empty()) return name;
  return claims.empty() ? fmt::format("mean_return = {}", meanReturn.value_or(0)) : claims.front().text;
}

void Verdict::add(uint64_t seed, const Outcome& outcome,
                  std::span<const std::optional<std::string>> failures) {
  NEURULA_ASSERT(failures.size() == expectation_->claims.size());
  returns_.add(outcome.totalReward);
  const auto failure = std::ranges::find_if(failures, [](const auto& seen) { return seen.has_value(); });
  if (failure == failures.end()) {
    passed_ += outcome.totalReward >= expectation_->meanReturn.value_or(outcome.totalReward) ? 1 : 0;
    return;
  }
  if (failed_++ == 0) counterexample_ = {seed, &expectation_->claims[failure - failures.begin()], **failure};
}

uint64_t Verdict::needed(uint64_t lives) const {
  return static_cast<uint64_t>(std::ceil(expectation_->share * static_cast<double>(lives) - kRoundingSlack));
}

bool Verdict::returnHolds() const {
  const std::optional<double> goal = expectation_->meanReturn;
  return !goal || returns_.mean() >= *goal - kRoundingSlack * std::fabs(*goal);
}

uint64_t Verdict::fewFailures(uint64_t lives) const {
  const double share = expectation_->share;
  const double usual = (1 - share) * static_cast<double>(lives);
  return static_cast<uint64_t>(std::max(0.0, usual - kClearMargin * std::sqrt(usual * share)));
}

bool Verdict::holdsClearly() const {
  const std::optional<double> goal = expectation_->meanReturn;
  const double error = returns_.standardError();
  return lives() >= expectation_->seeds && failed_ <= fewFailures(lives()) && returnHolds() &&
         (!goal || passed_ == lives() || returns_.mean() - kClearMargin * error >= *goal);
}

bool Verdict::cannotHoldClearly() const {
  constexpr uint64_t kFewestForMean = 16;
  const std::optional<double> goal = expectation_->meanReturn;
  if (failed_ > fewFailures(std::max(lives(), expectation_->seeds))) return true;
  return goal && lives() >= kFewestForMean && !returnHolds() &&
         (lives() >= expectation_->seeds ||
          returns_.mean() + kClearMargin * returns_.standardError() < *goal);
}

}  // namespace neurula
