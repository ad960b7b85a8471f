#pragma once

#include "compiler/ir/usage.hpp"

namespace neurula::ir {

/// A genome that gives the same bits in all that is `observed`, under any settings and seed. Dead genes,
/// commands and substrates are gone, constant atoms are folded, and each gene is in a normal form: its
/// arithmetic, its guards in order, and its commands in order. The genes that remain keep their order.
Genome optimise(const Genome& genome, Observed observed);

/// Equal for optimised genomes that differ only in how they number their internal proteins and transmitters.
/// The numbers of other substrates key random draws, so they count. The same on every machine.
uint64_t canonicalHash(const Genome& optimised);

}  // namespace neurula::ir
