#pragma once

#include "compiler/ir/simd_level.hpp"
#include "runtime/tissue/grid.hpp"

namespace neurula {

/// How substrates spread in one tissue. All arrays are over the grid and aligned, with zeros in their walls.
class Medium {
 public:
  /// The shares of a level that stay at a site and that go to each neighbour, and the least level there is.
  struct Coefficients {
    float kept, shared, threshold;
  };

  Medium(const Tissue& tissue, ir::SimdLevel level);
  Medium(Size size, const Coefficients& coefficients, ir::SimdLevel level);

  const Grid& grid() const { return grid_; }

  /// Adds `supply` to `level` and diffuses it by one step, in the given blocks. Returns blocks that cover
  /// every change.
  Interval diffuse(float* level, const float* supply, float* scratch, Interval blocks) const {
    return diffuse_(*this, level, supply, scratch, blocks);
  }

  /// Writes for each site in the given blocks where a cone goes from it: the site itself, if nowhere.
  void mapUphill(const float* level, Site* uphill, Interval blocks) const {
    mapBlocks_(grid_, level, uphill, blocks);
  }
  /// The same for single sites. Those in the first margin are passed over.
  void mapUphill(const float* level, Site* uphill, std::span<const Site> sites) const {
    mapSites_(grid_, level, uphill, sites);
  }

  /// Copies the level at each site, or else 1 where it is above 0, and returns whether any sample changed.
  /// `sites` starts a block, and holds zeros to the end of its last one.
  bool sample(const float* level, std::span<const Site> sites, bool presenceOnly, float* samples) const {
    return sample_(level, sites, presenceOnly, samples);
  }

  /// 1 on real sites and 0 on walls: the cap on a level, which so makes the boundary absorb.
  const float* ceiling() const { return ceiling_[0]; }
  float kept() const { return kept_; }
  float shared() const { return shared_; }
  float threshold() const { return threshold_; }

 private:
  Grid grid_;
  LaneTable<float> ceiling_;
  float kept_, shared_, threshold_;
  Interval (*diffuse_)(const Medium&, float*, const float*, float*, Interval);
  void (*mapBlocks_)(const Grid&, const float*, Site*, Interval);
  void (*mapSites_)(const Grid&, const float*, Site*, std::span<const Site>);
  bool (*sample_)(const float*, std::span<const Site>, bool, float*);
};

}  // namespace neurula
