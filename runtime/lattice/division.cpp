#include "runtime/lattice/division.hpp"

namespace neurula {

void deliver(Draws& births, const ir::Program& program, const RngKey& rngKey, Cells& cells,
             GeneActivity* genes) {
  for (const auto& [mother, kind, occurrence] : births.inOrder()) {
    if (!cells[mother].isAlive()) continue;
    const Cells::Room room = cells.roomAround(cells[mother].site);
    if (room.count == 0) continue;
    const ir::Program::Chance& birth = program.births[kind];
    const uint32_t choice =
        room.count == 1
            ? 0
            : toIndex(rngKey.roll(mother, RngKey::tagOf(birth.command), occurrence)[1], room.count);
    if (genes != nullptr) genes->noteBirth(cells.size(), mother, birth, occurrence, rngKey.step);
    cells.addNeuron(room.sites[choice], birth.target);
  }
  births.clear();
}

}  // namespace neurula
