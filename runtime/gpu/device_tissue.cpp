#include "runtime/gpu/device_tissue.hpp"

#include <numeric>

namespace neurula::gpu {
namespace {

/// Enough for every site of a small tissue in a short life, and within what a device's cache holds.
constexpr size_t kMostPlumeLevels = size_t{4} << 20;

/// The founders' sites, and then the others outward from the stem cell's: the order in which they are
/// settled.
std::vector<Site> sitesByUse(const TissueContext& context, const std::vector<uint16_t>& homes) {
  std::vector<Site> sites(homes.begin(), homes.end());
  std::vector<bool> listed(context.grid().extent());
  for (const Site site : sites) listed[site] = true;
  for (size_t next = sites.size() - 1; next < sites.size(); ++next) {
    for (const Site offset : context.grid().neighbours()) {
      const Site site = sites[next] + offset;
      if (listed[site] || context.medium().ceiling()[site] == 0) continue;
      listed[site] = true;
      sites.push_back(site);
    }
  }
  return sites;
}

}  // namespace

template <class T>
const T* DeviceTissue::upload(const std::vector<T>& values, const Device& device) {
  return static_cast<const T*>(memory_.emplace_back(device.upload(std::as_bytes(std::span(values)))).get());
}

DeviceTissue::DeviceTissue(std::shared_ptr<const TissueContext> context, const Device& device)
    : context_(std::move(context)) {
  const Grid& grid = context_->grid();
  const Medium& medium = context_->medium();
  const Chemistry& chemistry = context_->chemistry();
  std::vector<uint16_t> homes;
  for (const Founder& founder : context_->founders()) homes.push_back(grid.site(founder.position));
  const auto periphery = static_cast<uint32_t>(homes.size() - 1);
  std::vector<int16_t> occupants(grid.extent());
  for (size_t site = 0; site < occupants.size(); ++site)
    occupants[site] = medium.ceiling()[site] == 0 ? kWall : kFree;
  for (uint32_t cell = 0; cell < periphery; ++cell) occupants[homes[cell]] = static_cast<int16_t>(cell);

  data_ = {.sensors = context_->tissue().sensors,
           .actuators = context_->tissue().actuators,
           .periphery = periphery,
           .interiorBegin = grid.interior().begin,
           .interiorEnd = grid.interior().end,
           .extent = grid.extent(),
           .neighbours = grid.neighbours(),
           .spread = {medium.kept(), medium.shared()},
           .emission = chemistry.emission,
           .relaxation = chemistry.relaxation,
           .maxWeight = chemistry.maxWeight,
           .threshold = chemistry.threshold,
           .occupants = upload(occupants, device),
           .homes = upload(homes, device)};
  uploadPlumes(homes, device);
}

void DeviceTissue::uploadPlumes(const std::vector<uint16_t>& homes, const Device& device) {
  const uint32_t extent = data_.extent;
  std::vector<PlumeRows> plumes(extent);
  std::vector<float> levels(extent);
  std::vector<uint16_t> uphill(extent);
  std::iota(uphill.begin(), uphill.end(), 0);
  for (const Site site : sitesByUse(*context_, homes)) {
    const Plume* plume = levels.size() < kMostPlumeLevels ? context_->plumeFrom(site) : nullptr;
    if (plume == nullptr || !plume->lasts) continue;
    plumes[site] = {static_cast<uint32_t>(levels.size() / extent), plume->lastAge, plume->singlePeaked};
    for (uint32_t age = 0; age <= plume->lastAge; ++age) {
      levels.insert(levels.end(), plume->levels[age], plume->levels[age] + extent);
      uphill.insert(uphill.end(), plume->uphill[age], plume->uphill[age] + extent);
    }
  }
  for (const uint16_t home : homes) founderHasPlume_.push_back(plumes[home].first != 0);
  data_.plumes = upload(plumes, device);
  data_.plumeLevels = upload(levels, device);
  data_.plumeUphill = upload(uphill, device);
}

}  // namespace neurula::gpu
