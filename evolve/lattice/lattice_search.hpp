#pragma once

#include "evolve/method.hpp"

namespace neurula::evolve {

/// `lexicase` and `paper`, for worlds of the lattice model.
std::span<const Method> latticeMethods();

}  // namespace neurula::evolve
