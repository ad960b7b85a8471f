#include "runtime/data/row_keys.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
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
                                               const DataTable& other, std::span<const uint32_t> otherRows) {
  const std::vector<std::string> names = table.names();
  std::vector<const DataColumn*> own, others;
  for (const DataColumn& column : other.columns) {
    const std::vector<size_t> found = matchName(column.name, names);
    if (found.size() != 1) continue;
    own.push_back(&table.columns[found.front()]);
    others.push_back(&column);
  }
  std::vector<std::optional<uint32_t>> matches(rows.size());
  if (own.size() < 2) return matches;

  std::unordered_map<uint64_t, uint32_t> byKey;
  for (size_t index = 0; const uint64_t key : rowKeys(other, others, otherRows))
    byKey.emplace(key, otherRows[index++]);
  std::ranges::transform(rowKeys(table, own, rows), matches.begin(), [&](uint64_t key) {
    const auto found = byKey.find(key);
    return found == byKey.end() ? std::nullopt : std::optional(found->second);
  });
  return matches;
}

}  // namespace neurula
