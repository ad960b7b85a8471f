#include "report/page/raster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace neurula::page {
namespace {

uint32_t blocksAlong(uint32_t sites, uint32_t stride) { return (sites + stride - 1) / stride; }

}  // namespace

uint32_t Raster::strideFor(Size size, size_t mostBlocks) {
  uint32_t stride = 1;
  while (size_t{blocksAlong(size.width, stride)} * blocksAlong(size.height, stride) > mostBlocks) ++stride;
  return stride;
}

Raster::Raster(Size size, uint32_t stride)
    : stride_(stride),
      columns_(blocksAlong(size.width, stride)),
      blocks_(size_t{columns_} * blocksAlong(size.height, stride)) {}

void Raster::raise(Position site, uint32_t value) {
  uint32_t& block = blocks_[site.y / stride_ * columns_ + site.x / stride_];
  block = std::max(block, value);
}

void Raster::appendTo(std::string& json) const {
  json += '[';
  for (auto run = blocks_.begin(); run != blocks_.end();) {
    const auto next = std::find_if(run, blocks_.end(), [&](uint32_t value) { return value != *run; });
    json.append(fmt::format_int(*run).c_str()) += ',';
    if (next - run > 1) json.append(fmt::format_int(run + 1 - next).c_str()) += ',';
    run = next;
  }
  json.back() = ']';
}

uint32_t encodeLevel(float level) {
  static constexpr std::array kPowers{1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6,
                                      1e-5,  1e-4,  1e-3,  1e-2, 1e-1, 1.0};
  if (level <= 0) return 0;
  const auto decade = std::max<ptrdiff_t>(std::ranges::upper_bound(kPowers, level) - kPowers.begin() - 1, 0);
  return 1 + 90 * decade + std::max(0L, std::lround(10 * level / kPowers[decade]) - 10);
}

}  // namespace neurula::page
