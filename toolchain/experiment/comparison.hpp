// Experiments side by side, in words and on a page.
#pragma once

#include <span>
#include <string>

#include "report/page/comparison_page.hpp"
#include "toolchain/experiment/experiment.hpp"

namespace neurula {

/// Of one experiment, it gives the figures alone. Throws `Error` where a run is unfinished, and where the
/// experiments measure different things.
page::Comparison compareExperiments(std::span<const Experiment> experiments);

/// The comparison's tables and notes, for a terminal.
std::string describeComparison(const page::Comparison& comparison);

}  // namespace neurula
