#pragma once

#include "runtime/gpu/kernel/launch.hpp"

namespace neurula::gpu {

/// The most threads in a team.
inline constexpr uint32_t kLargestTeam = 256;

/// A kernel's one parameter. Each block is a team, and takes jobs until there are none.
struct KernelArguments {
  Launch launch;
  TeamMemory firstTeam;  ///< The others' arenas and weights follow its own.
  uint32_t* jobsTaken;
};

/// Kernels, as the CUDA runtime's functions take them.
struct CudaKernels {
  const void* oneWarp;  ///< For blocks of 32 threads, with the arena in shared memory.
  const void* shared;   ///< For any block, with the arena in shared memory.
  const void* global;   ///< For any block.
};

CudaKernels cudaKernels();

}  // namespace neurula::gpu
