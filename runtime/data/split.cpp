#include "runtime/data/split.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>

#include "support/random.hpp"

namespace neurula {
namespace {

using Stratum = std::vector<Split::Row>;

/// A row's lot in the draw. It does not depend on the other rows, so a table that grows changes few parts.
uint64_t lotOf(uint64_t key, uint64_t seed) {
  const RandomWords words = randomBlock(seed, {static_cast<uint32_t>(key), static_cast<uint32_t>(key >> 32)});
  return uint64_t{words[0]} << 32 | words[1];
}

/// The rows of each class, or of each range of a number. Equal targets are always in the same stratum.
std::vector<Stratum> strataOf(std::vector<Split::Row> rows, bool areClasses) {
  constexpr size_t kFewestInRange = 20, kMostRanges = 20;
  const size_t fewest = areClasses ? 1 : std::max(kFewestInRange, rows.size() / kMostRanges);
  std::ranges::sort(rows, {}, &Split::Row::target);
  std::vector<Stratum> strata;
  for (const Split::Row& row : rows) {
    if (strata.empty() || (strata.back().size() >= fewest && row.target != strata.back().back().target))
      strata.emplace_back();
    strata.back().push_back(row);
  }
  return strata;
}

/// Takes a share of the rows out of the strata for a part, and leaves each at least one. Rows that had that
/// part go first, and then those that have been seen least. What one stratum lacks, the next makes up for.
std::vector<uint32_t> takeShare(std::vector<Stratum>& strata, double share, EarlierUse part) {
  const auto mayTake = [&](const Split::Row& row) {
    return part != EarlierUse::HeldOut || !wasTrainedOn(row.use);
  };
  std::vector<uint32_t> taken;
  double seen = 0;
  for (Stratum& stratum : strata) {
    std::ranges::sort(stratum, std::greater(), [&](const Split::Row& row) {
      return std::tuple(row.use != part, row.use, row.key, row.number);
    });
    seen += static_cast<double>(stratum.size());
    for (; stratum.size() > 1 && mayTake(stratum.back()) &&
           static_cast<double>(taken.size()) < std::ceil(share * seen);
         stratum.pop_back())
      taken.push_back(stratum.back().number);
  }
  std::ranges::sort(taken);
  return taken;
}

}  // namespace

EarlierUse ListedRows::useOf(uint32_t row) const {
  if (std::ranges::binary_search(holdout, row)) return EarlierUse::HeldOut;
  return std::ranges::binary_search(validation, row) ? EarlierUse::Validated : EarlierUse::Fitted;
}

Split Split::draw(std::vector<Row> rows, bool areClasses, double holdoutShare, uint64_t seed) {
  for (Row& row : rows) row.key = lotOf(row.key, seed);
  std::vector<Stratum> strata = strataOf(std::move(rows), areClasses);
  Split split;
  split.holdout = takeShare(strata, holdoutShare, EarlierUse::HeldOut);
  split.validation = takeShare(strata, kValidationShare, EarlierUse::Validated);
  for (const Stratum& stratum : strata)
    std::ranges::transform(stratum, std::back_inserter(split.fitted), &Row::number);
  std::ranges::sort(split.fitted);
  std::ranges::merge(split.fitted, split.validation, std::back_inserter(split.training));
  return split;
}

Split Split::follow(std::span<const Row> rows, const ListedRows& listed) {
  Split split;
  for (const Row& row : rows) {
    const EarlierUse part = listed.useOf(row.number);
    if (part == EarlierUse::HeldOut && !wasTrainedOn(row.use)) {
      split.holdout.push_back(row.number);
      continue;
    }
    split.training.push_back(row.number);
    (part == EarlierUse::Validated ? split.validation : split.fitted).push_back(row.number);
  }
  return split;
}

}  // namespace neurula
