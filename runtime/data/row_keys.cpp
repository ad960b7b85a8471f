#include "runtime/data/row_keys.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <string>
#include <unordered_map>

#include "runtime/data/cells.hpp"

namespace neurula {
namespace {

/// No number has this hash, since its bits are those of a NaN.
constexpr uint64_t kHashOfMissing = std::numeric_limits<uint32_t>::max();

uint64_t extendHash(uint64_t hash, uint64_t word) { return XXH3_64bits_withSeed(&word, sizeof word, hash); }

uint64_t hashOfNumber(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  if (std::isnan(value)) return kHashOfMissing;
  return std::bit_cast<uint32_t>(static_cast<float>(std::clamp(value, -kLargest, kLargest)) + 0.0F);
}

uint64_t hashOfText(const std::string& text) {
  if (isMissingNumber(text)) return kHashOfMissing;
  const std::string key = categoryKey(text);
  const std::optional<WrittenNumber> number = WrittenNumber::parse(key);
  return number ? hashOfNumber(number->value) : XXH3_64bits(key.data(), key.size());
}

/// By row.
std::vector<uint64_t> hashesOfCells(const DataTable& table, const DataColumn& column) {
  std::vector<uint64_t> hashes(column.size());
  if (const std::optional<std::vector<double>> numbers = table.findNumbers(column)) {
    std::ranges::transform(*numbers, hashes.begin(), hashOfNumber);
    return hashes;
  }
  std::vector<uint64_t> byLabel(column.labels.size());
  std::ranges::transform(column.labels, byLabel.begin(), hashOfText);
  std::ranges::transform(column.codes, hashes.begin(), [&](uint32_t code) { return byLabel[code]; });
  return hashes;
}

/// Some rows of one of two tables, and its columns that the other has too.
struct TablePart {
  const DataTable& table;
  std::span<const uint32_t> rows;
  std::vector<const DataColumn*> columns;

  /// For each of the rows, a hash of its cell and of this place among the columns.
  std::vector<uint64_t> termsOf(size_t column) const {
    const std::vector<uint64_t> cells = hashesOfCells(table, *columns[column]);
    std::vector<uint64_t> terms;
    for (const uint32_t row : rows) terms.push_back(extendHash(column, cells[row]));
    return terms;
  }

  /// For each of the rows, the sum of its terms. Any one column can be taken out of it again.
  std::vector<uint64_t> sums() const {
    std::vector<uint64_t> sums(rows.size());
    for (size_t column = 0; column < columns.size(); ++column)
      std::ranges::transform(sums, termsOf(column), sums.begin(), std::plus());
    return sums;
  }

  /// The rows' places by their sums without a column. A sum that several rows have gives nothing.
  std::unordered_map<uint64_t, std::optional<size_t>> placesWithout(size_t column,
                                                                    std::span<const uint64_t> sums) const {
    std::unordered_map<uint64_t, std::optional<size_t>> places;
    for (size_t place = 0; const uint64_t term : termsOf(column)) {
      if (const auto [entry, isNew] = places.emplace(sums[place] - term, place); !isNew)
        entry->second.reset();
      ++place;
    }
    return places;
  }
};

/// Adds to `matches` the pairs of rows that differ in one cell.
void matchCorrectedRows(const TablePart& own, const TablePart& other,
                        std::span<std::optional<uint32_t>> matches) {
  const std::vector<uint64_t> ownSums = own.sums(), otherSums = other.sums();
  for (size_t column = 0; column < own.columns.size(); ++column) {
    const auto otherPlaces = other.placesWithout(column, otherSums);
    for (const auto& [sum, place] : own.placesWithout(column, ownSums)) {
      const auto found = otherPlaces.find(sum);
      if (place && !matches[*place] && found != otherPlaces.end() && found->second)
        matches[*place] = other.rows[*found->second];
    }
  }
}

}  // namespace

std::vector<uint64_t> rowKeys(const DataTable& table, std::span<const DataColumn* const> columns,
                              std::span<const uint32_t> rows) {
  std::vector<uint64_t> keys(rows.size());
  for (const DataColumn* column : columns) {
    const std::vector<uint64_t> cells = hashesOfCells(table, *column);
    for (size_t index = 0; index < rows.size(); ++index)
      keys[index] = extendHash(keys[index], cells[rows[index]]);
  }
  std::unordered_map<uint64_t, uint32_t> copies;
  for (uint64_t& key : keys) key = extendHash(key, copies[key]++);
  return keys;
}

std::vector<std::optional<uint32_t>> matchRows(const DataTable& table, std::span<const uint32_t> rows,
                                               const DataTable& other, std::span<const uint32_t> otherRows,
                                               Likeness likeness) {
  const std::vector<std::string> names = table.names();
  TablePart own{table, rows}, others{other, otherRows};
  for (const DataColumn& column : other.columns) {
    const std::vector<size_t> found = matchName(column.name, names);
    if (found.size() != 1) continue;
    own.columns.push_back(&table.columns[found.front()]);
    others.columns.push_back(&column);
  }
  std::vector<std::optional<uint32_t>> matches(rows.size());
  if (own.columns.size() < 2) return matches;

  std::unordered_map<uint64_t, uint32_t> unmatched;
  for (size_t index = 0; const uint64_t key : rowKeys(other, others.columns, otherRows))
    unmatched.emplace(key, otherRows[index++]);
  std::ranges::transform(rowKeys(table, own.columns, rows), matches.begin(), [&](uint64_t key) {
    const auto found = unmatched.extract(key);
    return found ? std::optional(found.mapped()) : std::nullopt;
  });
  const bool bothHaveMore = !unmatched.empty() && otherRows.size() - unmatched.size() < rows.size();
  if (likeness == Likeness::ButForOneCell && bothHaveMore) matchCorrectedRows(own, others, matches);
  return matches;
}

}  // namespace neurula
