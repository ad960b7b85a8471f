#pragma once

#include "runtime/world/world.hpp"

namespace neurula::testing {

/// Fails the test unless every engine, SIMD level and degree of optimisation gives the plain evaluator's
/// bits.
void expectAgreement(const ir::Genome& genome, const std::shared_ptr<const World>& world, uint64_t seed);

}  // namespace neurula::testing
