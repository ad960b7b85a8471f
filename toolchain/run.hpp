#pragma once

#include "report/run.hpp"
#include "toolchain/engines.hpp"
#include "toolchain/loader.hpp"

namespace neurula {

struct RunRequest {
  RunOptions options;
  std::optional<Path> page, save, load;
  std::vector<std::string> watched;
  EngineKind engine = EngineKind::Auto;
  uint32_t threads = 0;  ///< For a large organism. 0 means one for each core.
};

/// Lives one life of a genome with no errors, and reports it as `RunReport` does. Throws `Error`.
void runLife(const Specimen& specimen, RunRequest request);

}  // namespace neurula
