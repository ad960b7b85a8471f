#pragma once

#include "report/terminal.hpp"
#include "runtime/lattice/organism.hpp"

namespace neurula {

/// The hexagonal tissue with a character for each cell, and a legend. A large one is scaled down to fit.
std::string drawTissue(const Snapshot& snapshot, Size size, const Terminal& terminal);

}  // namespace neurula
