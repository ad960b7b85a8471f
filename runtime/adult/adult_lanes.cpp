#include "runtime/adult/adult_lanes.hpp"

#include "runtime/simd/targets.hpp"
#include "runtime/tissue/rules.hpp"
#include "support/assert.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/adult/adult_lanes.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// Diffuses a field in each of the first `lanes` lanes. Along a row of the tissue, a site's western
/// neighbours were the eastern ones of the site before, so they are still in registers. Walls are never
/// written.
void diffuseLanes(const Medium& medium, const float* from, float* to, uint32_t lanes) {
  constexpr ptrdiff_t kStride = ir::kBlockLanes;
  const Grid& grid = medium.grid();
  const Size size = grid.size();
  const auto [e, ne, nw, w, sw, se] = grid.neighbours();
  const VectorMachine machine{splat(medium.threshold())};
  const rules::Spread<Floats> spread{splat(medium.kept()), splat(medium.shared())};
  for (uint32_t y = 0; y < size.height; ++y) {
    for (uint32_t lane = 0; lane < lanes; lane += kLanes) {
      const ptrdiff_t first = grid.site({0, y}) * kStride + lane;
      const float* here = from + first;
      Floats west = machine.zero();
      Floats own = load(here);
      Floats northWest = load(here + nw * kStride);
      Floats southWest = load(here + sw * kStride);
      for (uint32_t x = 0; x < size.width; ++x, here += kStride) {
        const Floats east = load(here + kStride);
        const Floats northEast = load(here + ne * kStride);
        const Floats southEast = load(here + se * kStride);
        const rules::Surroundings<Floats> around{hn::Add(west, east), hn::Add(northWest, northEast),
                                                 hn::Add(southWest, southEast)};
        store(rules::diffused(machine, spread, own, around, machine.one()), to + (here - from));
        west = own;
        own = east;
        northWest = northEast;
        southWest = southEast;
      }
    }
  }
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula::adult {
namespace {

/// As many lanes as the interpreter keeps in registers, unless so many would not stay in the cache.
uint32_t lanesFor(const CircuitKernel& kernel) {
  constexpr uint32_t kMostRowsInCache = 1024;
  if (!kernel.fields.empty() || kernel.code.rows > kMostRowsInCache) return ir::kBlockLanes;
  return (kernel.backend.level == ir::SimdLevel::Avx512 ? 10 : 5) * ir::kBlockLanes;
}

}  // namespace

bool AdultLanes::fits(const Circuit& circuit) {
  constexpr size_t kMostLevels = size_t{1} << 19;
  return circuit.fields.empty() ||
         circuit.fields.size() * circuit.fields.front().initial.size() <= kMostLevels;
}

AdultLanes::AdultLanes(const CircuitKernel& kernel, uint64_t needed)
    : kernel_(kernel),
      medium_(kernel.backend.medium),
      lanes_(roundUpToBlock(std::clamp<uint64_t>(needed, 1, lanesFor(kernel)))),
      diffuse_(NEURULA_SIMD_SELECT(kernel.backend.level, diffuseLanes)) {
  rows_.reset(kernel.code, lanes_, Paging::Reused);
  levels_.reshape(2 * kernel.fields.size(), medium_.grid().extent() * ir::kBlockLanes, Paging::Reused);
}

void AdultLanes::setMemory(const Memory& memory) {
  const float* next = memory.data();
  for (const ir::Row row : kernel_.states) rows_.fill(row, *next++);
  for (size_t field = 0; field < kernel_.fields.size(); ++field)
    for (size_t site = 0; site < medium_.grid().extent(); ++site)
      std::fill_n(levels(field) + site * ir::kBlockLanes, ir::kBlockLanes, *next++);
}

void AdultLanes::setMemory(uint32_t lane, const Memory& memory) {
  const float* next = memory.data();
  for (const ir::Row row : kernel_.states) rows_[row][lane] = *next++;
  for (size_t field = 0; field < kernel_.fields.size(); ++field)
    for (size_t site = 0; site < medium_.grid().extent(); ++site)
      levels(field)[site * ir::kBlockLanes + lane] = *next++;
}

Memory AdultLanes::memory(uint32_t lane) const {
  Memory memory;
  memory.reserve(kernel_.states.size() + kernel_.fields.size() * medium_.grid().extent());
  for (const ir::Row row : kernel_.states) memory.push_back(rows_[row][lane]);
  for (size_t field = 0; field < kernel_.fields.size(); ++field)
    for (size_t site = 0; site < medium_.grid().extent(); ++site)
      memory.push_back(levels(field)[site * ir::kBlockLanes + lane]);
  return memory;
}

void AdultLanes::step(uint32_t count) {
  NEURULA_ASSERT(count > 0 && count <= lanes_);
  for (size_t field = 0; field < kernel_.fields.size(); ++field)
    for (const auto& [site, row] : kernel_.fields[field].readings)
      std::copy_n(levels(field) + size_t{ir::kBlockLanes} * site, ir::kBlockLanes, rows_[row]);
  kernel_.kernel->run(rows_.table(), count, medium_.threshold());
  for (size_t field = 0; field < kernel_.fields.size(); ++field) {
    for (const auto& [site, row] : kernel_.fields[field].deposits) {
      float* level = levels(field) + size_t{ir::kBlockLanes} * site;
      const float* made = rows_[row];
      for (uint32_t lane = 0; lane < ir::kBlockLanes; ++lane)
        level[lane] = std::min(level[lane] + made[lane], 1.0F);
    }
    diffuse_(medium_, levels(field), levels_[2 * field + 1 - current_], count);
  }
  current_ = 1 - current_;
}

}  // namespace neurula::adult
#endif
