#include "runtime/lattice/division.hpp"

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/division.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lattice/chance-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

void drawBirths(const ir::Program& program, const Cells& cells, const KernelRows& rows, Interval chunk,
                const Dice& dice, std::vector<Division::Birth>& births) {
  for (uint32_t i = 0; i < chunk.size(); i += kLanes) {
    const Mask hasRoom = greater(load(cells.room() + chunk.begin + i), splat(0));
    if (!any(hasRoom)) continue;
    const CellId* ids = cells.ids() + chunk.begin + i;
    for (uint32_t kind = 0; kind < program.births.size(); ++kind) {
      const ir::Program::Chance& birth = program.births[kind];
      const auto note = [&](Mask fired, Ints numbers) {
        HWY_ALIGN std::array<int32_t, kLanes> byLane;
        store(numbers, byLane.data());
        forEachLane(fired,
                    [&](uint32_t lane) { births.push_back({ids[lane], kind, uint32_t(byLane[lane])}); });
        return hasRoom;
      };
      rollOccurrences(dice, Dice::tagOf(birth.command), ids, program.occurrencesOf(birth), rows.table(), i,
                      hasRoom, note);
    }
  }
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula {

Division::Division(const Habitat& habitat)
    : grid_(habitat.grid()), draw_(NEURULA_SIMD_SELECT(habitat.simdLevel(), drawBirths)) {}

void Division::deliver(const ir::Program& program, Cells& cells, const Dice& dice) {
  std::ranges::sort(births_);
  for (const auto& [mother, kind, occurrence] : births_) {
    std::array<Site, 7> free;
    size_t count = 0;
    for (const Site offset : grid_.neighbours()) {
      free[count] = cells[mother].site + offset;
      count += cells.occupant(free[count]) == Cells::kFree ? 1 : 0;
    }
    if (count == 0) continue;
    const ir::Program::Chance& birth = program.births[kind];
    const uint32_t choice =
        count == 1 ? 0 : toIndex(dice.roll(mother, Dice::tagOf(birth.command), occurrence)[1], count);
    cells.addNeuron(free[choice], birth.target);
  }
  births_.clear();
}

}  // namespace neurula
#endif
