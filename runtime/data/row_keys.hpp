// Tells the rows of a table by their values, so that a row is known again in another place or another file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/data/data_table.hpp"

namespace neurula {

/// For each of these rows, a hash of its values in these columns. It does not depend on the spelling of a
/// value, or on more digits than a `float` has. Equal rows are counted, so that each gets a key of its own.
std::vector<uint64_t> rowKeys(const DataTable& table, std::span<const DataColumn* const> columns,
                              std::span<const uint32_t> rows);

/// How alike two rows must be to be taken for one.
enum class Likeness : uint8_t {
  Equal,
  /// One cell may differ, as after a correction, where the others single out a row in each table.
  ButForOneCell,
};

/// For each of these rows, the one of `otherRows` that is like it in the columns that both tables have.
/// Nothing is found where they share fewer than two, since a target alone does not tell rows apart.
std::vector<std::optional<uint32_t>> matchRows(const DataTable& table, std::span<const uint32_t> rows,
                                               const DataTable& other, std::span<const uint32_t> otherRows,
                                               Likeness likeness);

}  // namespace neurula
