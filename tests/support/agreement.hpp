#pragma once

#include <gtest/gtest.h>

#include "runtime/lattice/organism_state.hpp"
#include "runtime/lattice_life/world.hpp"

namespace neurula::testing {

/// A failure names the first cell or synapse, and the field of it, that differs.
::testing::AssertionResult isSameState(const Snapshot& actual, const Snapshot& expected);

/// Fails the test unless every engine, SIMD level and degree of optimisation gives the plain evaluator's
/// bits in every step, both in the tissue and as a circuit. The world must have no trials.
void expectAgreement(const ir::Genome& genome, const std::shared_ptr<const LatticeWorld>& world,
                     uint64_t seed);

}  // namespace neurula::testing
