#pragma once

#include "runtime/gpu/words.hpp"
#include "runtime/world/world.hpp"

namespace neurula::gpu {

/// Whether all that a life in this world will meet is known before it begins.
bool hasScript(const World& world);
bool scriptDependsOnSeed(const World& world);

/// Appends the script of a life in a world that has one.
void writeScript(const World& world, uint64_t seed, Words& words);

}  // namespace neurula::gpu
