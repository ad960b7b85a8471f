#include "runtime/model/life_request.hpp"

#include <algorithm>

namespace neurula {

bool LifeQuery::needsOrganism() const {
  return timesWiring || hashesOutputs || std::ranges::any_of(claims, [](const Claim* claim) {
           return std::ranges::any_of(claim->sides, &Claim::Side::needsOrganism);
         });
}

bool LifeFindings::claimsHold() const {
  return std::ranges::none_of(failures, [](const auto& seen) { return seen.has_value(); });
}

}  // namespace neurula
