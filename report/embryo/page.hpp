#pragma once

#include "report/page/page.hpp"
#include "runtime/embryo/inspection.hpp"

namespace neurula::page {

/// A page that shows an embryo grow, and its network learn.
void writePage(OutputFile& file, const Contents& contents, const embryo::Inspection& life);

}  // namespace neurula::page
