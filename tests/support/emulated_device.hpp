#pragma once

#include "runtime/gpu/device.hpp"

namespace neurula::testing {

/// Runs the GPU's kernel on the calling thread, so that all of it but the threading is tested without a GPU.
std::unique_ptr<gpu::Device> emulatedDevice();

}  // namespace neurula::testing
