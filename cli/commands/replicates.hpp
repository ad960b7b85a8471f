#pragma once

#include <optional>

#include "cli/flags/flags.hpp"
#include "toolchain/search/request.hpp"

namespace neurula::cli {

/// `evolve --runs`, and `evolve --resume` of a folder that it made. An unsolved run is a result like any
/// other, so the command fails only where runs are left unfinished.
Exit performReplicates(const EvolveRequest& request, std::optional<uint32_t> runs);

}  // namespace neurula::cli
