#pragma once

#include "runtime/lattice_life/simulator.hpp"
#include "standalone/abi.h"

namespace neurula {

/// The genome, the world and the machine code that `neurula build` put into this program or library.
class EmbeddedSimulator {
 public:
  /// `changes` override the world. Throws `Error` where they take away a cell that the genome names.
  EmbeddedSimulator(const NeurulaEmbedded& embedded, const Setup& changes);

  const std::shared_ptr<const LatticeWorld>& world() const { return world_; }
  const LatticeExecutable& executable() const { return *executable_; }

 private:
  std::shared_ptr<const LatticeWorld> world_;
  std::unique_ptr<LatticeExecutable> executable_;
};

}  // namespace neurula
