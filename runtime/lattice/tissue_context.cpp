#include "runtime/lattice/tissue_context.hpp"

namespace neurula {
namespace {

constexpr size_t kBytesForOnePlume = size_t{4} << 20;
constexpr size_t kBytesForAllPlumes = size_t{64} << 20;
/// A shorter history than this, unless it is a whole life, saves less than it costs.
constexpr uint64_t kFewestUsefulRows = 256;

size_t bytesInRow(const Grid& grid) { return grid.extent() * (sizeof(float) + sizeof(Site)); }

}  // namespace

TissueContext::TissueContext(const Tissue& tissue, uint64_t lifetime, ir::SimdLevel level)
    : tissue_(tissue),
      lifetime_(lifetime),
      plumeLifetime_(tissue.adultAt ? std::min<uint64_t>(lifetime, *tissue.adultAt) : lifetime),
      simdLevel_(level),
      medium_(tissue, level),
      founders_(tissue.founders()) {
  zeros_.reshape(1, grid().extent());
  const uint64_t affordable = kBytesForOnePlume / bytesInRow(grid());
  if (affordable <= std::min(plumeLifetime_, kFewestUsefulRows)) return;
  plumeRows_ = std::min(plumeLifetime_, affordable - 1) + 1;
  plumeBySite_ = std::vector<std::atomic<const Plume*>>(grid().extent());
}

const Plume* TissueContext::plumeFrom(Site site) const {
  if (plumeBySite_.empty()) return nullptr;
  std::atomic<const Plume*>& known = plumeBySite_[site];
  if (const Plume* plume = known.load(std::memory_order_acquire)) return plume;

  const std::scoped_lock lock(plumeMutex_);
  if (known == nullptr && plumes_.size() * plumeRows_ * bytesInRow(grid()) < kBytesForAllPlumes)
    known = &plumes_.emplace_back(computePlume(site));
  return known;
}

const Plume& TissueContext::axis() const {
  std::call_once(axisIsMade_, [this] {
    axis_.levels.reshape(1, grid().extent());
    axis_.uphill.reshape(1, grid().extent());
    for (uint32_t y = 0; y < tissue_.size.height; ++y)
      std::fill_n(axis_.levels[0] + grid().site({tissue_.firstNeuronColumn(), y}), tissue_.neuronColumns(),
                  1 / static_cast<float>(1 + y));
    medium_.mapUphill(axis_.levels[0], axis_.uphill[0], grid().interior());
    axis_.lasts = true;
    axis_.singlePeaked = false;
  });
  return axis_;
}

/// The sites of the array that has a cell at this site, or else that site alone.
std::vector<Site> TissueContext::arrayAt(Site site) const {
  const auto member = std::ranges::find(founders_, grid().position(site), &Founder::position);
  if (member == founders_.end() || member->type == ir::kStem) return {site};
  std::vector<Site> sites;
  for (const Founder& founder : founders_)
    if (founder.type == member->type) sites.push_back(grid().site(founder.position));
  return sites;
}

Plume TissueContext::computePlume(Site source) const {
  const Interval interior = grid().interior();
  LaneTable<float> work;
  work.reshape(2, grid().extent());
  float* supply = work[0];
  Plume plume{.sources = arrayAt(source)};
  for (const Site site : plume.sources) supply[site] = chemistry().emission;

  plume.levels.reshape(plumeRows_, grid().extent(), Paging::Small);
  plume.uphill.reshape(plumeRows_, grid().extent(), Paging::Small);
  medium_.mapUphill(plume.levels[0], plume.uphill[0], interior);
  while (!plume.lasts && plume.lastAge + 1 < plumeRows_) {
    const float* before = plume.levels[plume.lastAge];
    float* level = plume.levels[++plume.lastAge];
    Site* uphill = plume.uphill[plume.lastAge];
    std::copy_n(before, grid().extent(), level);
    plume.lasts =
        medium_.diffuse(level, supply, work[1], interior).empty() || plume.lastAge == plumeLifetime_;
    medium_.mapUphill(level, uphill, interior);

    // A cone that has moved stands where the level was above 0 one step ago.
    int otherPeaks = 0;
    for (auto site = static_cast<Site>(interior.begin); site < static_cast<Site>(interior.end); ++site)
      otherPeaks += int{uphill[site] == site} & int{before[site] > 0} & int{site != source};
    plume.singlePeaked &= otherPeaks == 0;
  }
  plume.singlePeaked &= plume.lasts && plume.sources.size() == 1;
  return plume;
}

}  // namespace neurula
