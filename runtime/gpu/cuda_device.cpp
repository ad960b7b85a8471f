#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <bit>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <vector>

#include "runtime/gpu/cuda_kernels.hpp"
#include "runtime/gpu/device.hpp"
#include "support/error.hpp"

namespace neurula::gpu {
namespace {

/// As many as a device has hardware queues. More would wait for each other.
constexpr size_t kMostStreams = 32;

void require(cudaError_t status) {
  if (status != cudaSuccess) throw Error(fmt::format("the GPU failed: {}", cudaGetErrorString(status)));
}

/// Memory that only ever grows, since allocating and freeing make the whole device wait.
template <cudaError_t (*allocate)(void**, size_t), cudaError_t (*release)(void*)>
class Buffer {
 public:
  /// Growing loses what it held.
  std::byte* atLeast(size_t bytes) {
    constexpr size_t kSmallest = size_t{1} << 20;
    if (bytes > size_) {
      const size_t size = std::max(kSmallest, std::bit_ceil(bytes));
      size_ = 0;
      memory_.reset();
      void* memory = nullptr;
      require(allocate(&memory, size));
      memory_.reset(memory);
      size_ = size;
    }
    return static_cast<std::byte*>(memory_.get());
  }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, release};
  size_t size_ = 0;
};

/// What one launch at a time works with.
struct Stream {
  Stream() { require(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(handle); }

  cudaStream_t handle = nullptr;
  Buffer<cudaMallocHost, cudaFreeHost> staging;
  Buffer<cudaMalloc, cudaFree> traffic, scratch;
};

class StreamPool {
 public:
  /// Waits for a stream, and keeps it from other threads for as long as the pointer lasts.
  auto borrow() {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !idle_.empty() || streams_.size() < kMostStreams; });
    if (idle_.empty()) idle_.push_back(streams_.emplace_back(std::make_unique<Stream>()).get());
    const auto giveBack = [this](Stream* stream) {
      const std::scoped_lock held(mutex_);
      idle_.push_back(stream);
      returned_.notify_one();
    };
    std::unique_ptr<Stream, decltype(giveBack)> stream(idle_.back(), giveBack);
    idle_.pop_back();
    return stream;
  }

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Stream>> streams_;
  std::vector<Stream*> idle_;
};

constexpr size_t aligned(size_t bytes) { return (bytes + 255) / 256 * 256; }

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", fmt::to_string(kMostStreams).c_str(), 0);
    if (const cudaError_t status = cudaGetDeviceProperties(&properties_, 0); status != cudaSuccess) {
      throw Error(
          fmt::format("there is no GPU to use: {}", cudaGetErrorString(status)),
          fmt::format(
              "this build needs a driver for CUDA {}.{} or later, and `nvidia-smi` shows what yours is for; "
              "the other engines need none",
              CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10));
    }
    require(
        cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));  // A waiting thread leaves its core to others.
    for (const void* kernel : {kernels_.oneWarp, kernels_.shared})
      require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(fastBytes())));
  }

  std::string name() const override { return properties_.name; }
  /// With room for two teams on a multiprocessor.
  uint32_t fastBytes() const override { return properties_.sharedMemPerBlockOptin / 2 - 1024; }

  std::shared_ptr<const void> upload(std::span<const std::byte> bytes) const override {
    void* memory = nullptr;
    require(cudaMalloc(&memory, bytes.size()));
    std::shared_ptr<void> owner(memory, cudaFree);
    require(cudaMemcpy(memory, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    require(cudaStreamSynchronize(nullptr));  // The other streams do not wait for this one.
    return owner;
  }

  void run(const Launch& launch, std::span<const uint32_t> input,
           std::span<std::byte> output) const override {
    const Teams teams = teamsFor(launch);
    const auto stream = streams_.borrow();

    // The input, a count of the jobs taken, and then the output.
    const size_t sent = input.size_bytes() + sizeof(uint32_t);
    const size_t total = aligned(sent) + output.size();
    std::byte* staging = stream->staging.atLeast(total);
    std::byte* traffic = stream->traffic.atLeast(total);
    std::byte* scratch = stream->scratch.atLeast(teams.count * teams.scratchBytes);
    std::memcpy(staging, input.data(), input.size_bytes());
    std::memset(staging + input.size_bytes(), 0, sizeof(uint32_t));

    KernelArguments arguments{
        launch,
        {reinterpret_cast<const uint32_t*>(traffic), traffic + aligned(sent),
         scratch + teams.count * launch.weights() * sizeof(float), reinterpret_cast<float*>(scratch)},
        reinterpret_cast<uint32_t*>(traffic + input.size_bytes())};
    void* parameter = &arguments;
    require(cudaMemcpyAsync(traffic, staging, sent, cudaMemcpyHostToDevice, stream->handle));
    require(cudaLaunchKernel(teams.kernel, teams.count, teams.threads, &parameter, teams.sharedBytes,
                             stream->handle));
    require(cudaMemcpyAsync(staging, arguments.firstTeam.output, output.size(), cudaMemcpyDeviceToHost,
                            stream->handle));
    require(cudaStreamSynchronize(stream->handle));
    std::memcpy(output.data(), staging, output.size());
  }

 private:
  struct Teams {
    const void* kernel;
    uint32_t count, threads;
    size_t sharedBytes, scratchBytes;  ///< For each.
  };

  Teams teamsFor(const Launch& launch) const {
    const Layout& layout = launch.layout;
    const bool isFast = layout.bytes <= fastBytes();
    Teams teams{.kernel = isFast ? kernels_.shared : kernels_.global,
                .threads = std::min(layout.capacity, kLargestTeam),
                .sharedBytes = isFast ? layout.bytes : 0,
                .scratchBytes = launch.weights() * sizeof(float) + (isFast ? 0 : layout.bytes)};
    if (isFast && teams.threads == kWordBits) teams.kernel = kernels_.oneWarp;

    int together = 0;
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &together, teams.kernel, static_cast<int>(teams.threads), teams.sharedBytes));
    const size_t scratchForStream = properties_.totalGlobalMem / (4 * kMostStreams);
    teams.count =
        std::min<size_t>({launch.jobs, static_cast<size_t>(together) * properties_.multiProcessorCount,
                          1 + scratchForStream / (teams.scratchBytes + 1)});
    return teams;
  }

  cudaDeviceProp properties_{};
  CudaKernels kernels_ = cudaKernels();
  mutable StreamPool streams_;
};

}  // namespace

std::unique_ptr<Device> openDevice() { return std::make_unique<CudaDevice>(); }

}  // namespace neurula::gpu
