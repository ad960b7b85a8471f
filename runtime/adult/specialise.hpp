// The adult compiler. The genes' kernel is the same for every neuron, and most of what it reads never changes
// once the wiring is final. Evaluating it for each neuron with those values filled in leaves a small circuit.
#pragma once

#include <optional>

#include "compiler/ir/usage.hpp"
#include "runtime/adult/grown_network.hpp"

namespace neurula::adult {

/// Whether a network of this size is worth building and giving to `specialise`. The time and memory of a
/// circuit grow with both its neurons and its genes, while a tissue runs all the neurons in vectors.
bool isSmallEnough(const ir::Program& program, uint64_t neurons, uint64_t synapses);

/// The circuit that gives the network's bits in all that is `observed`, for any inputs. Returns nothing where
/// it would be too large, or where it cannot prove that no `forbidden` command is ever expressed and that
/// every field that must rest does.
std::optional<Circuit> specialise(const GrownNetwork& network, ir::Observed observed);

/// What an unrolled circuit takes its neurons' first activations to be.
enum class FirstActivations : uint8_t { Initial, Any };

/// A circuit without states whose one step gives the outputs that `circuit` has after `steps` steps from its
/// initial state, with the same inputs throughout and no reward. Without loops or memory that is no larger
/// than `circuit`. Returns nothing where it is much larger, where `circuit` has a field, or where its outputs
/// may depend on first activations that can be `Any`.
std::optional<Circuit> unroll(const Circuit& circuit, uint32_t steps, float threshold,
                              FirstActivations first = FirstActivations::Initial);

}  // namespace neurula::adult
