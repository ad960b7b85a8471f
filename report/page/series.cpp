#include "report/page/series.hpp"

#include <fmt/format.h>

namespace neurula::page {

void Series::add(std::span<const float> values) {
  constexpr size_t kMostBins = 1200;
  if (steps_ == kMostBins * stepsInBin_) {
    for (size_t bin = 0; bin < kMostBins / 2; ++bin) {
      for (size_t track = 0; track < tracks_; ++track) {
        const Mean early = means_[2 * bin * tracks_ + track];
        const Mean late = means_[(2 * bin + 1) * tracks_ + track];
        means_[bin * tracks_ + track] = {early.sum + late.sum, early.count + late.count};
      }
    }
    means_.resize(kMostBins / 2 * tracks_);
    stepsInBin_ *= 2;
  }
  if (steps_++ % stepsInBin_ == 0) means_.resize(means_.size() + tracks_);
  for (Mean* mean = &means_[means_.size() - tracks_]; const float value : values) {
    if (!std::isnan(value)) *mean = {mean->sum + value, mean->count + 1};
    ++mean;
  }
}

std::string Series::toJson(size_t firstTrack, size_t count) const {
  std::string json = "[";
  for (size_t track = firstTrack; track < firstTrack + count; ++track) {
    json += track == firstTrack ? "[" : ",[";
    for (size_t index = track; index < means_.size(); index += tracks_) {
      const auto [sum, samples] = means_[index];
      if (index != track) json += ',';
      json += samples == 0 ? "null" : fmt::format("{:.5g}", sum / static_cast<double>(samples));
    }
    json += ']';
  }
  return json + ']';
}

}  // namespace neurula::page
