#pragma once

#include "compiler/check/module.hpp"
#include "report/page/page.hpp"

namespace neurula {

/// As much of a genome with no errors as a page shows.
page::GenomeText textOf(const Module& module);

}  // namespace neurula
