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

}  // namespace neurula::adult
