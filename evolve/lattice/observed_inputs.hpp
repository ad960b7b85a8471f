#pragma once

#include "evolve/lattice/island.hpp"

namespace neurula::evolve {

/// Gives each genome one life in the first scenario, which must have episodes, and returns what the sensors
/// read whenever it acted. The rows have no targets. The lives count toward the epoch's.
///
/// An environment's bounds say little of its usual values: a sensor that can read from 0 to 1 may never leave
/// 0.49 to 0.51. A gain on it then needs steps fifty times as large as one on a switch.
Rows observeInputs(std::span<const ir::Genome> genomes, Epoch& epoch);

}  // namespace neurula::evolve
