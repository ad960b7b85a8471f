#pragma once

#include "evolve/store.hpp"
#include "toolchain/evolve.hpp"

namespace neurula {

/// "Solved after 351 lives and 0.01 s."
std::string describeEnding(const EvolveResult& result);

/// Writes the page of a run that has ended: its course, and its champion's lineage and life.
void writeSearchPage(const Path& path, const EvolveResult& result, const evolve::Store& store,
                     const evolve::Search& search, std::shared_ptr<const World> world);

}  // namespace neurula
