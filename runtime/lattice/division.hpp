#pragma once

#include "runtime/lattice/cells.hpp"
#include "runtime/lattice/dice.hpp"

namespace neurula {

/// The births that `SPL` asks for in one step.
class Division {
 public:
  struct Birth {
    CellId mother;
    uint32_t kind;  ///< An index into the program's births.
    uint32_t occurrence;

    friend auto operator<=>(const Birth&, const Birth&) = default;
  };

  explicit Division(const Habitat& habitat);

  /// Notes the births that fire in a chunk.
  void draw(const ir::Program& program, const Cells& cells, const KernelRows& rows, Interval chunk,
            const Dice& dice) {
    draw_(program, cells, rows, chunk, dice, births_);
  }

  /// Adds the daughters that find room, in the model's order.
  void deliver(const ir::Program& program, Cells& cells, const Dice& dice);
  bool pending() const { return !births_.empty(); }
  void reset() { births_.clear(); }

 private:
  const Grid& grid_;
  std::vector<Birth> births_;
  void (*draw_)(const ir::Program&, const Cells&, const KernelRows&, Interval, const Dice&,
                std::vector<Birth>&);
};

}  // namespace neurula
