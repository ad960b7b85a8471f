// Takes the place of cuda_device.cpp in a build without CUDA.
#include "runtime/gpu/device.hpp"
#include "support/error.hpp"

namespace neurula::gpu {

std::unique_ptr<Device> openDevice() {
  throw Error("this build of neurula has no GPU engine",
              "build it again with the CUDA toolkit's `nvcc` on the path, or choose another engine");
}

}  // namespace neurula::gpu
