#include "compiler/ir/simd_level.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula::ir {
namespace {

SimdLevel detect() {
#ifdef __x86_64__
  const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  if (avx2) return avx512 ? SimdLevel::Avx512 : SimdLevel::Avx2;
#endif
  return SimdLevel::Baseline;
}

SimdLevel ceiling() {
  const char* wanted = std::getenv("NEURULA_SIMD");
  if (wanted == nullptr || *wanted == '\0') return kSimdLevels.back();
  for (const SimdLevel level : kSimdLevels)
    if (equalsIgnoringCase(wanted, nameOf(level))) return level;
  throw Error("NEURULA_SIMD is set to " + quote(wanted), "choose from baseline, avx2, avx512");
}

}  // namespace

std::string_view nameOf(SimdLevel level) {
  constexpr std::array<std::string_view, kSimdLevels.size()> kNames{"baseline", "avx2", "avx512"};
  return kNames[static_cast<size_t>(level)];
}

SimdLevel hostSimdLevel() {
  static const SimdLevel level = std::min(detect(), ceiling());
  return level;
}

}  // namespace neurula::ir
