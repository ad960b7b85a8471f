#pragma once

#include "report/page/search_story.hpp"
#include "toolchain/search/plan.hpp"

namespace neurula {

/// The command that gives this run again, with this budget. It is worked out from the plan, so it is right
/// for a run that was resumed or begun in Python too. `championsWorld` is the path of the run's `best.toml`.
page::SearchStory::Recipe recipeFor(const SearchPlan& plan, uint64_t maxLives, const Path& championsWorld);

}  // namespace neurula
