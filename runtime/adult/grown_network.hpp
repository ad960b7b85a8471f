#pragma once

#include <span>

#include "compiler/ir/program.hpp"
#include "runtime/adult/circuit.hpp"
#include "runtime/tissue/diffusion.hpp"

namespace neurula::adult {

/// An organism between two steps, as `specialise` reads it. Its cells and synapses are taken to be final, and
/// so are the levels that its neurons read of every cell type's protein.
struct GrownNetwork {
  struct Cell {
    CellId id;
    ir::Operand type;
    Site site;
    /// A neuron's variables begin here: its activation, its transmitter, the program's proteins, and then,
    /// for each source in turn, a weight for each of the `plasticTransmitters`.
    uint32_t firstVariable = 0;
    std::vector<uint32_t> sources;  ///< Ascending indices into `cells`.
    /// Commands that would change the wiring if this neuron ever expressed them.
    std::vector<const ir::Program::Chance*> forbidden;
  };

  struct Field {
    const float* levels = nullptr;  ///< By site. Null for a cell type's protein that no gene reads.
    bool mustRest = false;          ///< Whether cones could change the wiring if its levels ever changed.
  };

  const ir::Program& program;
  const Chemistry& chemistry;
  const Medium& medium;
  CellRoles roles;
  std::vector<Cell> cells;                    ///< The living, in order of id.
  std::vector<Variable> variables;            ///< The program's parameters, and then each neuron's own.
  std::vector<uint32_t> plasticTransmitters;  ///< Those of the program's whose weights can change.
  std::vector<Field> fields;                  ///< One for each of the program's.
};

}  // namespace neurula::adult
