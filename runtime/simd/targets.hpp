// Include this before Highway in a file that is compiled once for each SIMD level.
#pragma once

#include "compiler/ir/simd_level.hpp"

#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSE4 | HWY_SSSE3)

namespace neurula {

template <class Function>
Function* selectForLevel(ir::SimdLevel level, Function* baseline, std::type_identity_t<Function*> avx2,
                         std::type_identity_t<Function*> avx512) {
  if (level >= ir::SimdLevel::Avx512 && avx512 != nullptr) return avx512;
  return level >= ir::SimdLevel::Avx2 && avx2 != nullptr ? avx2 : baseline;
}

}  // namespace neurula

/// The version of a function in `HWY_NAMESPACE` for a level. Callers keep the pointer, so a call costs no
/// dispatch, and organisms on different levels can live side by side.
#define NEURULA_SIMD_SELECT(level, function) \
  selectForLevel(level, &HWY_STATIC_DISPATCH(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function))
