#pragma once

#include "runtime/embryo/simulator.hpp"

namespace neurula::embryo {

/// All that there is to see of one life of a genome as it is written.
struct Inspection {
  struct Gene {
    std::map<ir::Operand, uint32_t> cellsByType;  ///< Where it fired.
    uint32_t firstStep = 0, lastStep = 0;
    std::vector<float> strongest;  ///< Its highest value in each step.

    uint32_t cells() const;
  };

  Inspection(const ir::Genome& genome, std::shared_ptr<const World> itsWorld, uint64_t seed,
             const Engine& engine);

  /// The grown cell that a network's source or target is.
  const Embryo::Cell& source(uint32_t index) const;
  const Embryo::Cell& target(uint32_t index) const;

  std::shared_ptr<const World> world;
  std::vector<std::vector<Embryo::Cell>> stages;  ///< As each step begins, and at the end.
  std::vector<Gene> genes;
  Network network;
  Curve curve;  ///< It starts before the first epoch.
  Outcome outcome;
};

}  // namespace neurula::embryo
