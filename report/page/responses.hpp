// What a genome makes each type of neuron respond to, and how strongly. A page labels synapses with it.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "compiler/ir/genome.hpp"

namespace neurula::page {

/// What the genes that can fire in one type of neuron do with signals. It leaves out the genes of growth.
struct Response {
  /// Each transmitter, receptor and external protein that they read, with its *gain*: what one unit more of
  /// it adds to `EXT - INH`, where no sum is clipped. It has none where that depends on other levels or on
  /// its own.
  std::map<ir::Operand, std::optional<float>> gains;
  std::set<ir::Operand> externalProteinsMade;
};

Response responseOf(const ir::Genome& genome, ir::Operand neuronType);

}  // namespace neurula::page
