#pragma once

#include "runtime/lattice_life/world.hpp"

namespace neurula::testing {

/// Fails the test unless every engine, SIMD level and degree of optimisation gives the plain evaluator's
/// bits.
void expectAgreement(const ir::Genome& genome, const std::shared_ptr<const LatticeWorld>& world,
                     uint64_t seed);

}  // namespace neurula::testing
