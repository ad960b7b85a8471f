#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace neurula::page {

/// Several values for each step, as their lowest and highest in bins that widen so that there are never too
/// many. A pulse of one step therefore shows in a life of any length.
class Series {
 public:
  explicit Series(size_t tracks) : tracks_(tracks) {}

  /// One value for each track. NaN is no value.
  void add(std::span<const float> values);

  uint64_t stepsInBin() const { return stepsInBin_; }
  /// A JSON array of some tracks. Each has the arrays `low` and `high`, in which a bin with no value is null.
  std::string toJson(size_t firstTrack, size_t count) const;

 private:
  struct Range {
    float low = std::numeric_limits<float>::infinity();
    float high = -std::numeric_limits<float>::infinity();
  };

  std::string toJson(size_t track, float Range::* end) const;

  size_t tracks_;
  uint64_t steps_ = 0;
  uint64_t stepsInBin_ = 1;
  std::vector<Range> ranges_;  ///< By bin and then by track.
};

}  // namespace neurula::page
