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
  /// The sides of the blocks of sites in which cells and heat maps are drawn.
  uint32_t cellStride, heatStride;
};

/// Its place among the inspection's substrates, by which a page's data names it.
ptrdiff_t indexOfSubstrate(const Inspection& inspection, ir::Operand substrate);

/// The organism as it is now, as the members of a JSON object. `web/lattice/life_types.js` describes them.
std::string drawFrame(Inspection& inspection, const Sampling& sampling);

}  // namespace neurula::page
