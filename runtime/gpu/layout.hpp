#pragma once

#include "runtime/gpu/kernel/launch.hpp"

namespace neurula::gpu {

/// The least shape that has room for both.
Shape covering(const Shape& a, const Shape& b);

/// For organisms of up to `capacity` cells, which must be a whole number of words.
Layout layOut(const Shape& shape, const TissueData& tissue, uint32_t capacity);

}  // namespace neurula::gpu
