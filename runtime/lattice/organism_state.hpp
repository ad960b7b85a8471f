// An organism between two steps, in the model's own terms.
#pragma once

#include "runtime/lattice/synapses.hpp"

namespace neurula {

/// All that `--state` shows.
struct Snapshot {
  struct Cell {
    CellId id;
    Position position;
    ir::Operand type;
    float activation;

    friend bool operator==(const Cell&, const Cell&) = default;
  };

  std::vector<Cell> cells;  ///< The living, in order of id.
  std::vector<Synapses::Synapse> synapses;

  /// Where a cell is in `cells`, or their number if it is not there.
  size_t indexOf(CellId id) const {
    const auto found = std::ranges::lower_bound(cells, id, {}, &Cell::id);
    return found != cells.end() && found->id == id ? found - cells.begin() : cells.size();
  }
  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

/// All that the rest of a life depends on, as far as the organism's program has it.
struct OrganismState {
  struct Levels {
    ir::Operand substrate;
    std::vector<float> values;
  };

  struct Cone {
    CellId owner;
    ir::Item command;
    Position position;
    uint32_t moves = 0;  ///< Counted only where it has a range, which they are below.
  };

  uint32_t steps = 0;
  CellId nextId = 0;
  Snapshot snapshot;
  std::vector<ir::Operand> transmitters;  ///< By cell.
  std::vector<Levels> proteins;           ///< By cell.
  std::vector<Levels> weights;            ///< By synapse, for each transmitter whose weights can change.
  std::vector<Levels> fields;             ///< By site, row after row.
  std::vector<Cone> cones;
};

}  // namespace neurula
