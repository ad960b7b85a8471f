#pragma once

#include "toolchain/model/model.hpp"

namespace neurula {

/// `Model::run` for the lattice model.
void runLattice(const Specimen& specimen, RunRequest request);

}  // namespace neurula
