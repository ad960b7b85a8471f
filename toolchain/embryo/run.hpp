#pragma once

#include "toolchain/run.hpp"

namespace neurula {

/// `runLife` for an embryo, once the outputs' paths have been checked.
void runEmbryo(const Specimen& specimen, const RunRequest& request);

}  // namespace neurula
