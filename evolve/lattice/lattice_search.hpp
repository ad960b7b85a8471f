#pragma once

#include "evolve/method.hpp"

namespace neurula::evolve {

/// `lexicase`, `paper`, `map-elites` and `pareto`, for worlds of the lattice model.
std::span<const Method> latticeMethods();

}  // namespace neurula::evolve
