#pragma once

#include "report/page/recording.hpp"

namespace neurula::page {

/// A page that plays a recorded life of the lattice model.
void writePage(OutputFile& file, const Contents& contents, const ir::Genome& genome, const Outcome& outcome,
               Recording& recording);

}  // namespace neurula::page
