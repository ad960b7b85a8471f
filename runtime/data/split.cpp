#include "runtime/data/split.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/random.hpp"

namespace neurula {
namespace {

using Stratum = std::vector<uint32_t>;

/// The rows of each class, or runs of rows with neighbouring targets, each in a random order.
std::vector<Stratum> strataOf(std::span<const double> targets, bool areClasses, Random& random) {
  constexpr size_t kRowsInRun = 20;
  std::vector<uint32_t> order(targets.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t row) { return targets[row]; });
  std::vector<Stratum> strata;
  for (size_t index = 0; index < order.size(); ++index) {
    if (index == 0 ||
        (areClasses ? targets[order[index]] != targets[order[index - 1]] : index % kRowsInRun == 0))
      strata.emplace_back();
    strata.back().push_back(order[index]);
  }
  for (Stratum& stratum : strata) random.shuffle(stratum);
  return strata;
}

/// Takes a share of the rows out of the strata, and leaves each at least one. What rounding takes from one
/// stratum, the next makes up for.
std::vector<uint32_t> takeShare(std::vector<Stratum>& strata, double share) {
  std::vector<uint32_t> taken;
  double seen = 0;
  for (Stratum& stratum : strata) {
    seen += static_cast<double>(stratum.size());
    for (; stratum.size() > 1 && static_cast<double>(taken.size()) < std::ceil(share * seen);
         stratum.pop_back())
      taken.push_back(stratum.back());
  }
  std::ranges::sort(taken);
  return taken;
}

}  // namespace

Split Split::draw(std::span<const double> targets, bool areClasses, double holdoutShare, uint64_t seed) {
  constexpr uint32_t kStream = 0x5B117;  // Apart from those of a task's own draws.
  Random random(seed, Random::Purpose::Task, kStream);
  std::vector<Stratum> strata = strataOf(targets, areClasses, random);
  Split split;
  split.holdout = takeShare(strata, holdoutShare);
  split.validation = takeShare(strata, kValidationShare);
  for (const Stratum& stratum : strata) std::ranges::copy(stratum, std::back_inserter(split.fitted));
  std::ranges::sort(split.fitted);
  std::ranges::merge(split.fitted, split.validation, std::back_inserter(split.training));
  return split;
}

}  // namespace neurula
