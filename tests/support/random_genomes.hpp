#pragma once

#include "runtime/lattice_life/world.hpp"
#include "support/random.hpp"

namespace neurula::testing {

inline Random randomFor(uint64_t trial) { return {trial, Random::Purpose::Search}; }

/// Whether there may be injury, `DIE` and `MOV`.
enum class Mortality : uint8_t { Immortal, Mortal };

/// Whether there may be gains and receptors, and with `Full` also `axis`, ranges and `GIV`.
enum class Notation : uint8_t { Basic, GainsAndReceptors, Full };

/// Well typed, for a world from `randomWorld`. Most have some of the idioms that make a network do something.
ir::Genome randomGenome(Random& random, uint32_t mostGenes = 30, Mortality mortality = Mortality::Immortal,
                        Notation notation = Notation::Basic);

/// Well typed, for the built-in arrays.
ir::Genome randomEmbryoGenome(Random& random);

/// Two sensors, two actuators and a reward sensor, with a random size, chemistry and schedule.
std::shared_ptr<const LatticeWorld> randomWorld(Random& random, Mortality mortality = Mortality::Immortal);
/// The same with two arrays of each, in up to `mostSegments` segments.
std::shared_ptr<const LatticeWorld> randomSegmentedWorld(Random& random, uint32_t mostSegments,
                                                         Mortality mortality);

}  // namespace neurula::testing
