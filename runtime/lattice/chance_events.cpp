#include "runtime/lattice/chance_events.hpp"

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/chance_events.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lattice/chance-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

void drawEvents(const ChanceEvents::Commands& commands, const Cells& cells, const KernelRows& rows,
                Interval chunk, const RngKey& rngKey, std::vector<ChanceEvents::Event>& events) {
  for (uint32_t i = 0; i < chunk.size(); i += kLanes) {
    const Mask eligible = commands.needRoom ? greater(load(cells.room() + chunk.begin + i), splat(0))
                                            : positive(load(cells.isNeuron() + chunk.begin + i));
    if (!any(eligible)) continue;
    const CellId* ids = cells.ids() + chunk.begin + i;
    for (uint32_t kind = 0; kind < commands.chances.size(); ++kind) {
      const ir::Program::Chance& chance = commands.chances[kind];
      const auto note = [&](Mask fired, Ints numbers) {
        HWY_ALIGN std::array<int32_t, kLanes> byLane;
        store(numbers, byLane.data());
        forEachLane(fired,
                    [&](uint32_t lane) { events.push_back({ids[lane], kind, uint32_t(byLane[lane])}); });
        return eligible;
      };
      rollOccurrences(rngKey, RngKey::tagOf(chance.command), ids, commands.program->occurrencesOf(chance),
                      rows.table(), i, eligible, note);
    }
  }
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula {

ChanceEvents::ChanceEvents(const TissueContext& context)
    : draw_(NEURULA_SIMD_SELECT(context.simdLevel(), drawEvents)) {}

}  // namespace neurula
#endif
