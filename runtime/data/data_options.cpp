#include "runtime/data/data_options.hpp"

#include <algorithm>

#include "runtime/data/data_table.hpp"

namespace neurula {
namespace {

bool hasNewTarget(const DataOptions& options, const DataOptions& changes) {
  return changes.target && (!options.target || looseName(*options.target) != looseName(*changes.target));
}

}  // namespace

bool DataOptions::isSplitAgainBy(const DataOptions& changes) const {
  return hasNewTarget(*this, changes) || (changes.holdout && changes.holdout != holdout) ||
         (changes.seed && changes.seed != seed);
}

DataOptions DataOptions::overriddenBy(const DataOptions& changes) const {
  DataOptions result = *this;
  if (changes.encoding || hasNewTarget(*this, changes) || changes.namesColumns())
    result.encoding = changes.encoding;
  if (changes.listed) result.listed = changes.listed;
  std::ranges::copy(changes.searched, std::back_inserter(result.searched));
  if (changes.target) result.target = changes.target;
  if (changes.holdout) result.holdout = changes.holdout;
  if (changes.seed) result.seed = changes.seed;
  if (changes.requiresTarget) result.requiresTarget = changes.requiresTarget;
  const auto lists = {&DataOptions::ignored, &DataOptions::categories, &DataOptions::numbers};
  for (const auto list : lists)
    for (const std::string& name : changes.*list)
      for (const auto other : lists) std::erase(result.*other, name);
  for (const auto list : lists) std::ranges::copy(changes.*list, std::back_inserter(result.*list));
  return result;
}

}  // namespace neurula
