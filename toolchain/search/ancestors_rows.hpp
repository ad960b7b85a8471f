// Tells a search on a data set which rows the genomes that it starts from were trained on.
#pragma once

#include <span>

#include "toolchain/search/request.hpp"

namespace neurula {

/// Adds the rows that an ancestor's world holds, if a search on a data set wrote it, so that the request
/// holds out none that were trained on.
void addRowsOfAncestor(EvolveRequest& request, const Setup& world);

/// The same for ancestors in files. The world of each is the `.toml` file of its name, or else the
/// `world.toml` of its population. None is read unless the request has a data set. Throws `Error`.
void addRowsOfAncestors(EvolveRequest& request, std::span<const Path> genomes);

}  // namespace neurula
