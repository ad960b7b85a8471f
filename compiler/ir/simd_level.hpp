#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace neurula::ir {

/// The instruction sets that vector code is compiled for. All give the same bits.
enum class SimdLevel : uint8_t { Baseline, Avx2, Avx512 };

inline constexpr std::array kSimdLevels{SimdLevel::Baseline, SimdLevel::Avx2, SimdLevel::Avx512};

std::string_view nameOf(SimdLevel level);

/// The best that this machine has, or the lower one that the variable `NEURULA_SIMD` names.
SimdLevel hostSimdLevel();

}  // namespace neurula::ir
