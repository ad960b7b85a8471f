#pragma once

#include "report/page/page.hpp"
#include "runtime/lattice_life/inspection.hpp"

namespace neurula::page {

/// What a page shows of a life that is too large to show whole.
struct Sampling {
  static constexpr uint32_t kMostHeatMaps = 40;
  static constexpr uint32_t kMostPorts = 16;

  explicit Sampling(const Inspection& inspection);

  uint32_t genes, heatMaps;
  /// Every nth row and column of the tissue is drawn.
  uint32_t cellStride, heatStride;
};

/// The organism as it is now, in JSON. `web/types.js` describes it.
std::string drawFrame(Inspection& inspection, const Sampling& sampling);

}  // namespace neurula::page
