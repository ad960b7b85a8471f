#include "runtime/data/data_options.hpp"

#include <algorithm>

#include "runtime/data/data_table.hpp"

namespace neurula {

DataOptions DataOptions::overriddenBy(const DataOptions& changes) const {
  DataOptions result = *this;
  const bool hasNewTarget = changes.target && (!target || looseName(*target) != looseName(*changes.target));
  if (changes.encoding || hasNewTarget || changes.namesColumns()) result.encoding = changes.encoding;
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
