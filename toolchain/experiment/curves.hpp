#pragma once

#include <span>
#include <vector>

#include "report/page/comparison_page.hpp"
#include "toolchain/experiment/experiment.hpp"

namespace neurula {

/// For each experiment, the quartiles of its runs' best scores, at numbers of lives that all share. A run
/// that is solved or has stalled keeps its last score. A curve starts once each of its runs has a champion,
/// and ends where the first of them runs out of lives, so that every point stands for all of them.
std::vector<page::Comparison::Curve> quartileCurves(std::span<const Experiment> experiments);

}  // namespace neurula
