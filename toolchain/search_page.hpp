#pragma once

#include "toolchain/run_settings.hpp"

namespace neurula {

/// "Solved after 351 lives and 0.01 s."
std::string describeEnding(const EvolveResult& result);

/// "has fitness 1.0000, and passed on 100 of 100 fresh seeds."
std::string describeChampion(const evolve::Champion& champion);

/// Writes the page of a run that has ended: its course, and its champion's lineage and life.
void writeSearchPage(const Path& path, const EvolveResult& result, const evolve::Store& store,
                     const evolve::Search& search, const RunSettings& settings);

}  // namespace neurula
