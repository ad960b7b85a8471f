#pragma once

#include <optional>

#include "runtime/tasks/schedule.hpp"
#include "support/source.hpp"

namespace neurula {

inline constexpr size_t kScheduleLimitInMiB = 256;

/// The names of a world's sensors or actuators, one for each. With none given, a file's columns decide.
using PortNames = std::optional<std::vector<std::string>>;

enum class RowsKind : uint8_t { Schedule, TruthTable };

/// Reads a CSV file as people save it: with commas, semicolons or tabs, a title, empty rows, an unnamed
/// index, and columns in any order and letter case. Throws a located `Error` for what is wrong or ambiguous.
Rows readRows(const Source& source, RowsKind kind, const PortNames& sensors, const PortNames& actuators);

}  // namespace neurula
