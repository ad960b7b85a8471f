#pragma once

#include "runtime/lattice_life/life.hpp"

namespace neurula {

/// Tries many sets of numbers on one adult. With a few thousand rows of data, compiling and growing a genome
/// takes several times as long as its trials do, so genomes that differ only in their numbers share that
/// work.
///
/// A variant has the cells and synapses of the genome that was grown, and starts each trial from that one's
/// levels. It therefore gives the bits of its own life wherever the numbers steer no growth, and the network
/// has forgotten its start by the time that it is scored.
class AdultVariants {
 public:
  /// The world must have trials. `engine` must outlive this.
  AdultVariants(std::shared_ptr<const LatticeWorld> world, const Engine& engine);

  /// Grows the last of the genomes, and gives each genome's request its outcome and errors. The requests need
  /// no executables, and must share a seed and a cap. Returns false where the adult has no circuit for lanes,
  /// and the genomes must then be lived one by one.
  bool live(std::span<const ir::Genome> genomes, std::span<LifeRequest> requests,
            const std::atomic<bool>* stop);

 private:
  std::shared_ptr<const LatticeWorld> world_;
  const Engine& engine_;
  Organism organism_;
};

}  // namespace neurula
