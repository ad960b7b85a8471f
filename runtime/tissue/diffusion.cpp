#include "runtime/tissue/diffusion.hpp"

#include "runtime/simd/targets.hpp"
#include "runtime/tissue/rules.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/tissue/diffusion.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// A step of diffusion for a vector of sites. `diffuseNarrow` and `diffuseBlocks` both use it, and differ
/// only in how they find the neighbours.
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
  HWY_INLINE Floats supplied(size_t site) const {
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
  Floats here = stencil.supplied(sites.begin);
  Floats after = stencil.supplied(sites.begin + kLanes);
  Floats pairsBefore = east(before, here);
  Floats eastOfHere = east(here, after);
  Floats pairsHere = hn::Add(here, eastOfHere);
  for (size_t site = sites.begin; site < sites.end; site += kLanes) {
    const Floats further =
        site + kLanes < sites.end ? stencil.supplied(site + size_t{2} * kLanes) : hn::Zero(kFloats);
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

/// A field is worked through in tiles of this many sites, which stay in the cache between the adding of the
/// supply and the diffusion. Changes are tracked by tile.
constexpr uint32_t kTileSites = 1024;

Interval diffuseBlocks(const Medium& medium, float* level, const float* supply, float* supplied,
                       Interval blocks) {
  const Grid& grid = medium.grid();
#if HWY_TARGET == HWY_AVX3
  if (grid.margin() == kLanes && grid.extent() <= kTileSites)
    return diffuseNarrow(medium, level, supply) ? grid.interior() : Interval{};
#endif
  const auto [e, ne, nw, w, sw, se] = grid.neighbours();
  Stencil stencil(medium, level, supply);
  Interval changed;
  size_t suppliedUpTo = grid.around(blocks).begin;
  for (uint32_t first = blocks.begin; first < blocks.end; first += kTileSites) {
    const Interval tile{first, std::min(first + kTileSites, blocks.end)};
    for (const size_t end = grid.around(tile).end; suppliedUpTo < end; suppliedUpTo += kLanes)
      store(stencil.supplied(suppliedUpTo), supplied + suppliedUpTo);
    for (size_t site = tile.begin; site < tile.end; site += kLanes) {
      const float* here = supplied + site;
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

/// `rules::FieldAtSite` for a vector of `count` sites.
template <size_t count>
struct FieldAtSites {
  using Tag = hn::CappedTag<float, count>;
  using SiteTag = hn::RebindToSigned<Tag>;
  using Levels = hn::Vec<Tag>;
  using Sites = hn::Vec<SiteTag>;

  const float* here;

  Levels level(Site offset) const { return hn::LoadU(Tag(), here + offset); }
  static Sites offset(Site value) { return hn::Set(SiteTag(), value); }
  static Levels max(Levels a, Levels b) { return hn::Max(a, b); }
  static Sites ifGreater(Levels a, Levels b, Sites then, Sites otherwise) {
    return hn::IfThenElse(hn::RebindMask(SiteTag(), hn::Gt(a, b)), then, otherwise);
  }
};

void mapBlocks(const Grid& grid, const float* level, Site* uphill, Interval blocks) {
  const NeighbourOffsets offsets = grid.neighbours();
  const Ints laneNumbers = hn::Iota(kInts, 0);
  for (uint32_t site = blocks.begin; site < blocks.end; site += kLanes) {
    const Ints sites = hn::Add(laneNumbers, splat(static_cast<Site>(site)));
    store(hn::Add(sites, rules::uphillOffset(FieldAtSites<kLanes>{level + site}, offsets)), uphill + site);
  }
}

/// Vectors of one lane find the highest neighbour without a branch.
void mapSites(const Grid& grid, const float* level, Site* uphill, std::span<const Site> sites) {
  const NeighbourOffsets offsets = grid.neighbours();
  for (const Site wanted : sites) {
    const Site site = std::max(wanted, static_cast<Site>(grid.interior().begin));
    uphill[site] = site + hn::GetLane(rules::uphillOffset(FieldAtSites<1>{level + site}, offsets));
  }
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
    : Medium(tissue.size,
             {.kept = (1 - tissue.chemistry.diffusion) - tissue.chemistry.fieldDecay,
              .shared = tissue.chemistry.diffusion / 6,
              .threshold = tissue.chemistry.threshold},
             level) {}

Medium::Medium(Size size, const Coefficients& coefficients, ir::SimdLevel level)
    : grid_(size),
      kept_(coefficients.kept),
      shared_(coefficients.shared),
      threshold_(coefficients.threshold),
      diffuse_(NEURULA_SIMD_SELECT(level, diffuseBlocks)),
      mapBlocks_(NEURULA_SIMD_SELECT(level, mapBlocks)),
      mapSites_(NEURULA_SIMD_SELECT(level, mapSites)),
      sample_(NEURULA_SIMD_SELECT(level, sampleSites)) {
  ceiling_.reshape(1, grid_.extent());
  for (uint32_t y = 0; y < size.height; ++y) std::fill_n(ceiling_[0] + grid_.site({0, y}), size.width, 1.0F);
}

}  // namespace neurula
#endif
