#pragma once

#include "runtime/gpu/words.hpp"
#include "runtime/lattice_life/world.hpp"

namespace neurula::gpu {

/// Whether all that a life in this world will meet is known before it begins.
bool hasScript(const LatticeWorld& world);
bool scriptDependsOnSeed(const LatticeWorld& world);

/// Appends the script of a life in a world that has one.
void writeScript(const LatticeWorld& world, uint64_t seed, Words& words);

}  // namespace neurula::gpu
