#include "runtime/lattice/diffusion.hpp"

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/diffusion.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// A tile is fed and then diffused while it is in the cache. Changes are tracked to this grain.
constexpr uint32_t kTileSites = 1024;

Interval diffuseBlocks(const Medium& medium, float* HWY_RESTRICT level, const float* HWY_RESTRICT supply,
                       float* HWY_RESTRICT fed, Interval blocks) {
  const Grid& grid = medium.grid();
  const auto [e, ne, nw, w, sw, se] = grid.neighbours();
  const VectorMachine machine{splat(medium.threshold())};
  const Floats kept = splat(medium.kept());
  const Floats shared = splat(medium.shared());
  const float* ceiling = medium.ceiling();

  Interval changed;
  size_t fedUpTo = grid.around(blocks).begin;
  for (uint32_t first = blocks.begin; first < blocks.end; first += kTileSites) {
    const Interval tile{first, std::min(first + kTileSites, blocks.end)};
    for (const size_t end = grid.around(tile).end; fedUpTo < end; fedUpTo += kLanes)
      store(hn::Min(hn::Add(load(level + fedUpTo), load(supply + fedUpTo)), machine.one()), fed + fedUpTo);

    Floats difference = machine.zero();
    for (size_t site = tile.begin; site < tile.end; site += kLanes) {
      const float* here = fed + site;
      const Floats north = hn::Add(hn::LoadU(kFloats, here + nw), hn::LoadU(kFloats, here + ne));
      const Floats south = hn::Add(hn::LoadU(kFloats, here + sw), hn::LoadU(kFloats, here + se));
      const Floats sides = hn::Add(hn::LoadU(kFloats, here + w), hn::LoadU(kFloats, here + e));
      const Floats inflow = hn::Mul(shared, hn::Add(sides, hn::Add(north, south)));
      const Floats next =
          machine.flush(hn::Min(hn::Add(hn::Mul(kept, load(here)), inflow), load(ceiling + site)));
      difference = hn::Or(difference, hn::Xor(next, load(level + site)));
      store(next, level + site);
    }
    if (any(greater(hn::BitCast(kInts, difference), splat(0)))) changed.include(tile);
  }
  return changed;
}

void mapBlocks(const Grid& grid, const float* HWY_RESTRICT level, Site* HWY_RESTRICT uphill,
               Interval blocks) {
  const std::array<Site, 6> neighbours = grid.neighbours();
  Ints sites = hn::Iota(kInts, static_cast<Site>(blocks.begin));
  for (size_t site = blocks.begin; site < blocks.end; site += kLanes) {
    Floats highest = load(level + site);
    Ints move = splat(0);
    HWY_UNROLL(6)
    for (const Site offset : neighbours) {
      const Floats neighbour = hn::LoadU(kFloats, level + site + offset);
      move = choose(hn::Gt(neighbour, highest), splat(offset), move);
      highest = hn::Max(highest, neighbour);
    }
    store(hn::Add(sites, move), uphill + site);
    sites = hn::Add(sites, splat(static_cast<Site>(kLanes)));
  }
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula {

Medium::Medium(const Tissue& tissue, ir::SimdLevel level)
    : grid_(tissue.size),
      kept_((1 - tissue.chemistry.diffusion) - tissue.chemistry.fieldDecay),
      shared_(tissue.chemistry.diffusion / 6),
      threshold_(tissue.chemistry.threshold),
      diffuse_(NEURULA_SIMD_SELECT(level, diffuseBlocks)),
      mapUphill_(NEURULA_SIMD_SELECT(level, mapBlocks)) {
  ceiling_.reshape(1, grid_.extent());
  for (uint32_t y = 0; y < tissue.size.height; ++y)
    std::fill_n(ceiling_[0] + grid_.site({0, y}), tissue.size.width, 1.0F);
}

}  // namespace neurula
#endif
