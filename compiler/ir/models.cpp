#include "compiler/ir/models.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace neurula::ir {

static_assert(std::ranges::all_of(kModels,
                                  [](const ModelTraits& row) { return &traitsOf(row.model) == &row; }),
              "the table must be in the order of Model");

std::optional<Model> parseModel(std::string_view name) {
  for (const ModelTraits& traits : kModels)
    if (equalsIgnoringCase(traits.name, name)) return traits.model;
  return std::nullopt;
}

}  // namespace neurula::ir
