#include "runtime/model/life_request.hpp"

#include <algorithm>

namespace neurula {

bool LifeQuery::needsOrganism() const {
  return timesWiring || hashesOutputs || std::ranges::any_of(claims, [](const Claim* claim) {
           return std::ranges::any_of(claim->sides, &Claim::Side::needsOrganism);
         });
}

void LifeFindings::add(const Claim& claim, const std::array<Claim::Reading, 2>& readings) {
  failures.push_back(claim.failure(readings));
  const std::optional<double> left = readings[0].value;
  values.push_back(left ? std::optional(claim.sides[0].factor * *left) : std::nullopt);
}

bool LifeFindings::claimsHold() const {
  return std::ranges::none_of(failures, [](const auto& seen) { return seen.has_value(); });
}

}  // namespace neurula
