#include "report/page/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace neurula::page {

void Series::add(std::span<const float> values) {
  constexpr size_t kMostBins = 1200;
  if (steps_ == kMostBins * stepsInBin_) {
    for (size_t bin = 0; bin < kMostBins / 2; ++bin) {
      for (size_t track = 0; track < tracks_; ++track) {
        const Range early = ranges_[2 * bin * tracks_ + track];
        const Range late = ranges_[(2 * bin + 1) * tracks_ + track];
        ranges_[bin * tracks_ + track] = {std::min(early.low, late.low), std::max(early.high, late.high)};
      }
    }
    ranges_.resize(kMostBins / 2 * tracks_);
    stepsInBin_ *= 2;
  }
  if (steps_++ % stepsInBin_ == 0) ranges_.resize(ranges_.size() + tracks_);
  for (Range* range = &ranges_[ranges_.size() - tracks_]; const float value : values) {
    if (!std::isnan(value)) *range = {std::min(range->low, value), std::max(range->high, value)};
    ++range;
  }
}

std::string Series::toJson(size_t track, float Range::* end) const {
  std::string json = "[";
  for (size_t index = track; index < ranges_.size(); index += tracks_) {
    const float value = ranges_[index].*end;
    if (index != track) json += ',';
    json += std::isinf(value) ? "null" : fmt::format("{:.5g}", value);
  }
  return json + ']';
}

std::string Series::toJson(size_t firstTrack, size_t count) const {
  std::string json = "[";
  for (size_t track = firstTrack; track < firstTrack + count; ++track)
    json += fmt::format(R"({}{{"low":{},"high":{}}})", track == firstTrack ? "" : ",",
                        toJson(track, &Range::low), toJson(track, &Range::high));
  return json + ']';
}

}  // namespace neurula::page
