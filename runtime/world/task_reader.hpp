#pragma once

#include "runtime/world/setup.hpp"
#include "runtime/world/toml_reader.hpp"

namespace neurula {

/// Reads a world file's `[task]` table into `setup`. Files that it names are looked for in `folder`, and
/// without one it may name none.
void readTask(const TomlReader& toml, const toml::table& task, const std::optional<Path>& folder,
              TableTiming inherited, Setup& setup);

}  // namespace neurula
