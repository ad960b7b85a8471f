#include "runtime/data/searched_rows.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/data/row_keys.hpp"

namespace neurula {

bool SearchedRows::isSameAs(const SearchedRows& other) const {
  return listed->holdout == other.listed->holdout && listed->validation == other.listed->validation &&
         csv->text() == other.csv->text();
}

std::vector<EarlierUse> earlierUses(const DataTable& table, std::span<const uint32_t> rows,
                                    std::span<const std::shared_ptr<const SearchedRows>> searches) {
  std::vector<EarlierUse> uses(rows.size(), EarlierUse::None);
  for (const std::shared_ptr<const SearchedRows>& search : searches) {
    const DataTable searched = readTable(search->csv, search->encoding->request(true));
    std::vector<uint32_t> all(searched.rows());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<std::optional<uint32_t>> matches =
        matchRows(table, rows, searched, all, Likeness::ButForOneCell);
    for (size_t index = 0; index < rows.size(); ++index)
      if (const std::optional<uint32_t> match = matches[index])
        uses[index] = std::max(uses[index], search->listed->useOf(*match));
  }
  return uses;
}

}  // namespace neurula
