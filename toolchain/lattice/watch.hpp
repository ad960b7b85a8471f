#pragma once

#include "compiler/check/module.hpp"
#include "report/life_files.hpp"
#include "runtime/lattice_life/inspection.hpp"

namespace neurula {

/// The trace's column for `WHAT` or `WHAT@WHERE`, as docs/inspecting.md describes them. It reads
/// `inspection`, which must outlive it. Throws `Error`.
TraceWriter::Column watch(const std::string& request, const Module& module, Inspection& inspection);

}  // namespace neurula
