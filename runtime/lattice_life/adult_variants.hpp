#pragma once

#include "runtime/lattice_life/life.hpp"

namespace neurula {

/// Tries many sets of numbers on one adult. With a few thousand rows of data, compiling and growing a genome
/// takes several times as long as its rows do, so genomes that differ only in their numbers share that work.
///
/// A variant gets an outcome only where it is sure to be that of its own life: its numbers must change
/// nothing but activations, and its outputs for a row must not depend on the activations with which the row
/// starts.
class AdultVariants {
 public:
  /// The world must be of a data set. `engine` must outlive this.
  AdultVariants(std::shared_ptr<const LatticeWorld> world, const Engine& engine);

  /// Grows the last of the genomes, and fills in the outcome and the errors of each one's request where it
  /// can. The requests need no executables, and must share a seed and a cap.
  void liveWhatFits(std::span<const ir::Genome> genomes, std::span<LifeRequest> requests,
                    const std::atomic<bool>* stop);

 private:
  std::shared_ptr<const LatticeWorld> world_;
  const Engine& engine_;
  Organism organism_;
};

}  // namespace neurula
