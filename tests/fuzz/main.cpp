// libFuzzer's way in. NEURULA_FUZZ_TARGET names the target, and its seeds are put in the first folder that is
// given.
#include <gtest/gtest.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace {

const neurula::testing::FuzzTarget* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const char* name = std::getenv("NEURULA_FUZZ_TARGET");
  for (const auto* each : neurula::testing::kFuzzTargets)
    if (name != nullptr && each->name == name) target = each;
  if (target == nullptr) throw neurula::Error("NEURULA_FUZZ_TARGET names no target");
  GTEST_FLAG_SET(break_on_failure, true);
  if (*argc < 2 || !std::filesystem::is_directory((*argv)[1])) return 0;
  for (int number = 0; const std::string& seed : target->seeds())
    neurula::writeFile(neurula::Path((*argv)[1]) / fmt::format("seed{}", number++), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    target->take({data, size});
  } catch (const neurula::Error&) {
    return 0;
  }
  return 0;
}
