#pragma once

#include "runtime/world/nursery.hpp"

namespace neurula {

struct RunOptions {
  uint64_t seed = 0;
  std::optional<Path> trace;
  std::optional<Path> state;
};

/// Lives one life and writes the files that are asked for. Unless one of them is standard output, it prints a
/// summary there, with the tissue and the outputs over time.
Outcome runAndReport(std::string_view title, const Executable& executable, std::shared_ptr<const World> world,
                     const RunOptions& options);

}  // namespace neurula
