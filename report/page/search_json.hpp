#pragma once

#include "report/page/search_story.hpp"
#include "report/page/shell.hpp"

namespace neurula::page {

/// As `Search` in `web/types.js`. Long lists are thinned, and long texts cut.
Json describeSearch(const SearchStory& story);

}  // namespace neurula::page
