// What the fuzzer tries. A target takes any bytes, and may refuse them only by `Error`. What else is wrong it
// reports as a test's failure.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace neurula::testing {

struct FuzzTarget {
  std::string_view name;
  void (*take)(std::string_view input);
  /// Inputs that it accepts, to start from.
  std::vector<std::string> (*seeds)();
};

extern const FuzzTarget kGenomeTarget, kWorldTarget, kScheduleTarget, kOrganismTarget, kMessageTarget,
    kLspTarget, kEnginesTarget;

inline const std::array kFuzzTargets{&kGenomeTarget,  &kWorldTarget, &kScheduleTarget, &kOrganismTarget,
                                     &kMessageTarget, &kLspTarget,   &kEnginesTarget};

}  // namespace neurula::testing
