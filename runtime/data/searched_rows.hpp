#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/data/encoding.hpp"
#include "runtime/data/split.hpp"

namespace neurula {

/// The rows of an earlier search, as the world that it wrote holds them. No member is null.
struct SearchedRows {
  SourcePtr csv;
  std::shared_ptr<const Encoding> encoding;
  std::shared_ptr<const ListedRows> listed;

  /// Whether both have the same rows, in the same parts.
  bool isSameAs(const SearchedRows& other) const;
};

/// For each of these rows of a table, the most that any of the searches has seen of it.
std::vector<EarlierUse> earlierUses(const DataTable& table, std::span<const uint32_t> rows,
                                    std::span<const std::shared_ptr<const SearchedRows>> searches);

}  // namespace neurula
