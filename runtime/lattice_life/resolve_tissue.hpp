// The part of resolving a world that gives its tissue a shape, and its injuries their steps.
#pragma once

#include "runtime/lattice_life/world.hpp"

namespace neurula {

/// The size of a tissue that is not segmented and has no pattern: the setup's, or else one with room for so
/// many sensors and actuators.
Size sizeFor(const Setup& setup, uint32_t sensors, uint32_t actuators);

/// Sets the world's segments, and brings a task for any size to that many. Call it once the world has the
/// task that decides its sensors and actuators, if it has one. Throws `Error` where the two do not fit.
void setSegmentation(const Setup& setup, LatticeWorld& world);

/// Names the sensors and actuators, and sizes the tissue. `named` counts the types that it has where neither
/// the setup nor the task says. Throws `Error` where they do not fit.
void placePeriphery(const Setup& setup, ir::Periphery named, LatticeWorld& world);

/// The setup's timing, with a second showing of the table where that or an injury asks for one.
TableTiming tableTimingOf(const Setup& setup);

/// Throws `Error` for an injury that lies outside the tissue, or has no step and no table to follow.
void placeInjuries(const Setup& setup, LatticeWorld& world);

}  // namespace neurula
