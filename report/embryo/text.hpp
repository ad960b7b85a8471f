// An embryo's life as text.
#pragma once

#include "report/terminal.hpp"
#include "runtime/embryo/inspection.hpp"
#include "support/files.hpp"

namespace neurula {

/// "40 hidden cells and 1,502 synapses; learned all 81 patterns in 24 epochs".
std::string summarise(const Outcome& outcome, const embryo::World& world);
/// "pHid1 0.04, pHid2 0.01, pHid12 0.95".
std::string describeModularity(const Outcome& outcome);

/// The grown embryo from the side, and its learning curves.
std::string drawEmbryo(const embryo::Inspection& life, const Terminal& terminal);

/// CSV, with a row before training and after each epoch.
void writeTrace(OutputFile& file, const embryo::Inspection& life);
/// JSON.
void writeState(OutputFile& file, const embryo::Inspection& life);

}  // namespace neurula
