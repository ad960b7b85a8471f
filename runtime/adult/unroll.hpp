#pragma once

#include <optional>

#include "runtime/adult/circuit.hpp"

namespace neurula::adult {

/// What an unrolled circuit takes its neurons' first activations to be.
enum class FirstActivations : uint8_t { Initial, Any };

/// A circuit without states whose one step gives the outputs that `circuit` has after `steps` steps from its
/// initial state, with the same inputs throughout and no reward. Without loops or memory that is no larger
/// than `circuit`. Returns nothing where it is much larger, where `circuit` has a field, or where its outputs
/// may depend on first activations that can be `Any`.
std::optional<Circuit> unroll(const Circuit& circuit, uint32_t steps, float threshold,
                              FirstActivations first = FirstActivations::Initial);

}  // namespace neurula::adult
