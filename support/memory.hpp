#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace neurula {

/// The most bytes that this process could have: the machine's, or fewer under `ulimit -v`.
inline uint64_t availableMemory() {
  rlimit addressSpace{};
  getrlimit(RLIMIT_AS, &addressSpace);
  return std::min<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), addressSpace.rlim_cur);
}

}  // namespace neurula
