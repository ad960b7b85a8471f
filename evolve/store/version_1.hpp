#pragma once

#include "evolve/store/store.hpp"

namespace neurula::evolve {

/// The checkpoint and the result in the `state` of a store of version 1. Throws `Error` where it is damaged.
Store::Progress readVersion1(std::string_view state);

}  // namespace neurula::evolve
