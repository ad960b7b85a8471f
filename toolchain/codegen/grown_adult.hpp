#pragma once

#include "runtime/adult/circuit.hpp"
#include "runtime/lattice_life/world.hpp"

namespace neurula {

/// One seed's network, once it has stopped growing.
struct GrownAdult {
  adult::Circuit circuit;  ///< Only what the outputs depend on.
  uint64_t seed = 0;
  uint32_t age = 0;  ///< How many steps it took to grow.
};

/// Lives a genome until its world's `adult_at`. In a world with none, it lives until scoring begins, or to
/// the end where nothing is scored. Throws `Error` where that network would not do what the organism goes on
/// to do, or is too large.
GrownAdult growAdult(const ir::Genome& genome, const LatticeWorld& world, uint64_t seed);

}  // namespace neurula
