#include "runtime/lattice/diffusion.hpp"

#include "runtime/lattice/rules.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/diffusion.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// A step for a vector of sites. The two functions below differ only in how they find
/// neighbours.
class Stencil {
 public:
  HWY_INLINE Stencil(const Medium& medium, float* level, const float* supply)
      : machine_{splat(medium.threshold())},
        spread_{splat(medium.kept()), splat(medium.shared())},
        changes_(machine_.zero()),
        level_(level),
        supply_(supply),
        ceiling_(medium.ceiling()) {}

  /// The level with this step's supply added.
  HWY_INLINE Floats fed(size_t site) const {
    return hn::Min(hn::Add(load(level_ + site), load(supply_ + site)), machine_.one());
  }

  /// Each of `sides`, `north` and `south` is the sum of two neighbours.
  HWY_INLINE void update(size_t site, Floats own, Floats sides, Floats north, Floats south) {
    const Floats next = rules::diffused(machine_, spread_, own, {sides, north, south}, load(ceiling_ + site));
    changes_ = hn::Or(changes_, hn::Xor(next, load(level_ + site)));
    store(next, level_ + site);
  }

  /// Whether an update changed anything since the last call.
  HWY_INLINE bool takeChanges() {
    const bool changed = anyBitSet(changes_);
    changes_ = machine_.zero();
    return changed;
  }

 private:
  VectorMachine machine_;
  rules::Spread<Floats> spread_;
  Floats changes_;
  float* level_;
  const float* supply_;
  const float* ceiling_;
};

#if HWY_TARGET == HWY_AVX3

/// Takes the vector that starts `by` lanes into one vector and runs on into the next.
class Shift {
 public:
  HWY_INLINE explicit Shift(int32_t by)
      : indices_(hn::IndicesFromVec(kFloats, hn::And(hn::Iota(kInts, by), splat(int32_t{kLanes - 1})))),
        fromFirst_(hn::FirstN(kFloats, kLanes - by)) {}

  HWY_INLINE Floats operator()(Floats first, Floats second) const {
    return hn::IfThenElse(fromFirst_, hn::TableLookupLanes(first, indices_),
                          hn::TableLookupLanes(second, indices_));
  }

 private:
  decltype(hn::IndicesFromVec(kFloats, Ints())) indices_;
  Mask fromFirst_;
};

/// For a tissue whose rows are shorter than a vector. It slides a window of registers along the whole field,
/// since here a load that is not aligned always spans two cache lines.
bool diffuseNarrow(const Medium& medium, float* level, const float* supply) {
  const auto [e, ne, nw, w, sw, se] = medium.grid().neighbours();
  const Interval sites = medium.grid().interior();
  const Shift east(e);
  const Shift west(int32_t{kLanes} + w);
  const Shift north(nw);
  const Shift south(int32_t{kLanes} + sw);
  Stencil stencil(medium, level, supply);

  // A site's pair is its level plus that of its neighbour to the east.
  Floats before = hn::Zero(kFloats);
  Floats here = stencil.fed(sites.begin);
  Floats after = stencil.fed(sites.begin + kLanes);
  Floats pairsBefore = east(before, here);
  Floats eastOfHere = east(here, after);
  Floats pairsHere = hn::Add(here, eastOfHere);
  for (size_t site = sites.begin; site < sites.end; site += kLanes) {
    const Floats further =
        site + kLanes < sites.end ? stencil.fed(site + size_t{2} * kLanes) : hn::Zero(kFloats);
    const Floats eastOfAfter = east(after, further);
    const Floats pairsAfter = hn::Add(after, eastOfAfter);
    stencil.update(site, here, hn::Add(west(before, here), eastOfHere), north(pairsHere, pairsAfter),
                   south(pairsBefore, pairsHere));
    before = here;
    here = after;
    after = further;
    eastOfHere = eastOfAfter;
    pairsBefore = pairsHere;
    pairsHere = pairsAfter;
  }
  return stencil.takeChanges();
}

#endif

/// A tile is fed and then diffused while it is in the cache. Changes are tracked to this grain.
constexpr uint32_t kTileSites = 1024;

Interval diffuseBlocks(const Medium& medium, float* level, const float* supply, float* fed, Interval blocks) {
  const Grid& grid = medium.grid();
#if HWY_TARGET == HWY_AVX3
  if (grid.margin() == kLanes && grid.extent() <= kTileSites)
    return diffuseNarrow(medium, level, supply) ? grid.interior() : Interval{};
#endif
  const auto [e, ne, nw, w, sw, se] = grid.neighbours();
  Stencil stencil(medium, level, supply);
  Interval changed;
  size_t fedUpTo = grid.around(blocks).begin;
  for (uint32_t first = blocks.begin; first < blocks.end; first += kTileSites) {
    const Interval tile{first, std::min(first + kTileSites, blocks.end)};
    for (const size_t end = grid.around(tile).end; fedUpTo < end; fedUpTo += kLanes)
      store(stencil.fed(fedUpTo), fed + fedUpTo);
    for (size_t site = tile.begin; site < tile.end; site += kLanes) {
      const float* here = fed + site;
      __builtin_prefetch(level + site + grid.margin() + kTileSites);
      __builtin_prefetch(supply + site + grid.margin() + kTileSites);
      stencil.update(site, load(here), hn::Add(hn::LoadU(kFloats, here + w), hn::LoadU(kFloats, here + e)),
                     hn::Add(hn::LoadU(kFloats, here + nw), hn::LoadU(kFloats, here + ne)),
                     hn::Add(hn::LoadU(kFloats, here + sw), hn::LoadU(kFloats, here + se)));
    }
    if (stencil.takeChanges()) changed.include(tile);
  }
  return changed;
}

/// Maps a vector of sites, of any length.
template <class Tag>
HWY_INLINE void mapVector(Tag floats, const std::array<Site, 6>& neighbours, const float* level, Site* uphill,
                          Site first) {
  const hn::RebindToSigned<Tag> sites;
  auto highest = hn::Load(floats, level + first);
  auto move = hn::Zero(sites);
  HWY_UNROLL(6)
  for (const Site offset : neighbours) {
    const auto neighbour = hn::LoadU(floats, level + first + offset);
    move = hn::IfThenElse(hn::RebindMask(sites, hn::Gt(neighbour, highest)), hn::Set(sites, offset), move);
    highest = hn::Max(highest, neighbour);
  }
  hn::Store(hn::Add(hn::Add(hn::Iota(sites, 0), hn::Set(sites, first)), move), sites, uphill + first);
}

void mapBlocks(const Grid& grid, const float* level, Site* uphill, Interval blocks) {
  const std::array<Site, 6> neighbours = grid.neighbours();
  for (uint32_t site = blocks.begin; site < blocks.end; site += kLanes)
    mapVector(kFloats, neighbours, level, uphill, static_cast<Site>(site));
}

void mapSites(const Grid& grid, const float* level, Site* uphill, std::span<const Site> sites) {
  const std::array<Site, 6> neighbours = grid.neighbours();
  const auto first = static_cast<Site>(grid.interior().begin);
  for (const Site site : sites)
    mapVector(hn::CappedTag<float, 1>(), neighbours, level, uphill, std::max(site, first));
}

/// Builds each vector in a register. Storing its lanes one by one would stall the kernel's load of it.
bool sampleSites(const float* level, std::span<const Site> sites, bool presenceOnly, float* samples) {
  constexpr size_t kFewerThanGather = 6;
  Floats changes = hn::Zero(kFloats);
  for (size_t first = 0; first < sites.size(); first += kLanes) {
    Floats sampled = hn::Zero(kFloats);
    if (sites.size() - first > kFewerThanGather) {
      sampled = hn::GatherIndex(kFloats, level, load(sites.data() + first));
    } else {
      for (size_t lane = 0; lane < std::min<size_t>(kLanes, sites.size() - first); ++lane)
        sampled = hn::IfThenElse(maskFromBits(1U << lane), splat(level[sites[first + lane]]), sampled);
    }
    if (presenceOnly) sampled = hn::IfThenElseZero(positive(sampled), splat(1.0F));
    changes = hn::Or(changes, hn::Xor(sampled, load(samples + first)));
    store(sampled, samples + first);
  }
  return anyBitSet(changes);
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
      mapBlocks_(NEURULA_SIMD_SELECT(level, mapBlocks)),
      mapSites_(NEURULA_SIMD_SELECT(level, mapSites)),
      sample_(NEURULA_SIMD_SELECT(level, sampleSites)) {
  ceiling_.reshape(1, grid_.extent());
  for (uint32_t y = 0; y < tissue.size.height; ++y)
    std::fill_n(ceiling_[0] + grid_.site({0, y}), tissue.size.width, 1.0F);
}

}  // namespace neurula
#endif
