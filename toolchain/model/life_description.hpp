#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/operand.hpp"

namespace neurula {

/// What a genome's genes and network did in one life, in terms that every model shares.
struct LifeDescription {
  struct Gene {
    std::map<ir::Operand, uint32_t> cellsByType;  ///< Where it fired.
    uint32_t firstStep = 0, lastStep = 0;
  };
  /// The synapses from the cells of one type to those of another.
  struct Wiring {
    ir::Operand from, to;
    uint64_t synapses;
    double meanWeight;
  };
  /// The fewest steps that a signal takes, or nothing where there is no path.
  struct Delay {
    ir::Operand sensor, actuator;
    std::optional<uint32_t> steps;
  };

  std::string headline;  ///< A short line, for an editor.
  std::string summary;
  std::vector<Gene> genes;
  std::map<ir::Operand, uint32_t> neuronsByType;
  std::vector<Wiring> wiring;
  std::vector<Delay> delays;
  std::string remark;                 ///< One more line on the network, of the model's choosing.
  std::vector<std::string> recovery;  ///< Lines on what injuries did, and how the organism came through them.
};

}  // namespace neurula
