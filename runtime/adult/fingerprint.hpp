#pragma once

#include <vector>

#include "runtime/adult/circuit.hpp"

namespace neurula::adult {

/// Spells out all that a circuit's outputs depend on, with its initial memory. Two circuits of one tissue
/// with equal fingerprints give the same outputs for any inputs. It does not depend on the order of the nodes
/// and states, which follows the order in which cells happened to be born.
std::vector<uint32_t> fingerprint(const Circuit& circuit);

}  // namespace neurula::adult
