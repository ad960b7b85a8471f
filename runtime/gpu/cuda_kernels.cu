#include "runtime/gpu/cuda_kernels.hpp"
#include "runtime/gpu/kernel/life.hpp"

namespace neurula::gpu {
namespace {

constexpr uint32_t kWholeWarp = ~0U;

/// A thread block as a team. A single warp can do without the block's barrier.
template <bool isOneWarp>
struct Block {
  NEURULA_KERNEL static uint32_t size() { return isOneWarp ? kWordBits : blockDim.x; }
  NEURULA_KERNEL static uint32_t capacity(const Layout& layout) {
    return isOneWarp ? kWordBits : layout.capacity;
  }
  NEURULA_KERNEL static void meet() { isOneWarp ? __syncwarp() : __syncthreads(); }

  template <class Work>
  NEURULA_KERNEL static void each(uint32_t count, Work work) {
    NEURULA_ROLLED
    for (uint32_t index = threadIdx.x; index < count; index += size()) work(index);
    meet();
  }

  template <class Test>
  NEURULA_KERNEL static bool any(uint32_t count, Test test) {
    bool found = false;
    NEURULA_ROLLED
    for (uint32_t index = threadIdx.x; index < count; index += size()) found |= test(index);
    if (!isOneWarp) return __syncthreads_or(found) != 0;
    meet();
    return __any_sync(kWholeWarp, found) != 0;
  }

  template <class Work>
  NEURULA_KERNEL static void once(Work work) {
    if (threadIdx.x == 0) work();
    meet();
  }

  NEURULA_KERNEL static void vote(uint32_t* set, uint32_t index, bool isIn) {
    const uint32_t word = __ballot_sync(kWholeWarp, isIn);
    if (index % kWordBits == 0) set[index / kWordBits] = word;
  }

  NEURULA_KERNEL static bool insert(uint32_t& word, uint32_t bit) {
    return (atomicOr(&word, bit) & bit) == 0;
  }
  NEURULA_KERNEL static void increment(uint32_t& count) { atomicAdd(&count, 1); }
};

template <bool isOneWarp, bool inSharedMemory>
__global__ void __launch_bounds__(isOneWarp ? kWordBits : kLargestTeam, isOneWarp ? 24 : 4)
    liveJobs(const __grid_constant__ KernelArguments arguments) {
  using Team = Block<isOneWarp>;
  extern __shared__ __align__(16) std::byte sharedArena[];
  __shared__ uint32_t job;

  const Launch& launch = arguments.launch;
  TeamMemory place = arguments.firstTeam;
  place.arena = inSharedMemory ? sharedArena : place.arena + size_t{blockIdx.x} * launch.layout.bytes;
  place.weights += blockIdx.x * launch.weights();
  while (true) {
    Team::once([&] { job = atomicAdd(arguments.jobsTaken, 1); });
    if (job >= launch.jobs) return;
    live<Team>(launch, place, job);
  }
}

}  // namespace

CudaKernels cudaKernels() {
  return {reinterpret_cast<const void*>(liveJobs<true, true>),
          reinterpret_cast<const void*>(liveJobs<false, true>),
          reinterpret_cast<const void*>(liveJobs<false, false>)};
}

}  // namespace neurula::gpu
