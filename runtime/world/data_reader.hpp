#pragma once

#include <array>

#include "runtime/data/data_options.hpp"
#include "runtime/world/toml_reader.hpp"

namespace neurula {

/// The keys of `[task]` that say how a data set is used.
inline constexpr std::array<std::string_view, 10> kDataKeys{
    "target",  "holdout",        "seed",    "ignore",        "categories",
    "numbers", "missing_target", "columns", "held_out_rows", "validation_rows"};

/// Reads those keys. A `target` that is a list names actuators, and is not read here.
DataOptions readDataOptions(const TomlReader& toml, const toml::table& task);

}  // namespace neurula
