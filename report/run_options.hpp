#pragma once

#include "support/files.hpp"

namespace neurula {

/// The flags that `neurula run` shares with the simulators that it builds.
struct RunOptions {
  std::optional<uint64_t> seed;
  std::optional<Path> trace;
  std::optional<Path> state;
};

}  // namespace neurula
