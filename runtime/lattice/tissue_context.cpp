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

Plume TissueContext::computePlume(Site source) const {
  const Interval interior = grid().interior();
  LaneTable<float> work;
  work.reshape(2, grid().extent());
  float* supply = work[0];
  supply[source] = chemistry().emission;

  Plume plume;
  plume.levels.reshape(plumeRows_, grid().extent());
  plume.uphill.reshape(plumeRows_, grid().extent());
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
  plume.singlePeaked &= plume.lasts;
  return plume;
}

}  // namespace neurula
