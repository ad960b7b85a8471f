// A genome lowered for the embryo model.
#pragma once

#include "compiler/ir/program.hpp"

namespace neurula::ir {

/// Its kernel has no state, and is run with a threshold of 0.
struct EmbryoProgram {
  struct Input {
    Operand operand;
    Row row;
  };

  /// The sum of the values of the genes that have this command.
  struct Drive {
    Item command;
    Row row;
  };

  KernelCode kernel;
  std::vector<Input> levels;
  std::vector<Input> memberships;  ///< 1 where the cell has the type, else 0.
  std::vector<Drive> drives;       ///< In order of their commands.
  std::vector<Row> geneValues;     ///< Each gene's c, where that was asked for.
};

EmbryoProgram lowerEmbryo(const Genome& genome, Exposure exposure = Exposure::Effects);

}  // namespace neurula::ir
