// What an organism's synapses add up to.
#pragma once

#include <map>

#include "runtime/lattice/organism_state.hpp"

namespace neurula {

/// The synapses from the cells of one type to those of another.
struct Projection {
  uint64_t synapses = 0;
  double totalWeight = 0;
};

std::map<std::pair<ir::Operand, ir::Operand>, Projection> wiringByType(const Snapshot& snapshot);

/// By index into the snapshot's cells: the fewest steps in which a sensor's input can get there. An input
/// reaches the cells that the sensor feeds in its own step.
std::vector<std::optional<uint32_t>> delaysFrom(const Snapshot& snapshot, CellId sensor);

}  // namespace neurula
