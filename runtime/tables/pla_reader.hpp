// Truth tables in the Berkeley PLA format, in which logic benchmarks are published.
#pragma once

#include "runtime/tables/rows_reader.hpp"

namespace neurula {

/// Whether one of the first lines gives a number of inputs or outputs as a PLA file does.
bool isPla(const Source& source);

/// Gives a row for each combination of inputs that has an output to score, counting up with the first input
/// as the highest bit. Where the file's labels are the world's names, they say which column is which, and
/// otherwise the order does. Throws a located `Error`.
Rows readPla(const Source& source, const PortNames& sensors, const PortNames& actuators);

}  // namespace neurula
