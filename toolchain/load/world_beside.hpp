#pragma once

#include "support/files.hpp"

namespace neurula {

/// Where a genome's own world would be: the `.toml` file of the same name. It need not exist.
inline Path worldBeside(Path genome) { return genome.replace_extension(".toml"); }

}  // namespace neurula
