#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace neurula::page {

/// Several values for each step, as means over bins that widen so that there are never too many.
class Series {
 public:
  explicit Series(size_t tracks) : tracks_(tracks) {}

  /// One value for each track. NaN is no value.
  void add(std::span<const float> values);

  uint64_t stepsInBin() const { return stepsInBin_; }
  /// A JSON array of some tracks, each an array in which a bin with no value is null.
  std::string toJson(size_t firstTrack, size_t count) const;

 private:
  struct Mean {
    double sum = 0;
    uint64_t count = 0;
  };

  size_t tracks_;
  uint64_t steps_ = 0;
  uint64_t stepsInBin_ = 1;
  std::vector<Mean> means_;  ///< By bin and then by track.
};

}  // namespace neurula::page
