#pragma once

#include "runtime/lattice_life/simulator.hpp"
#include "toolchain/engines/engines.hpp"

namespace neurula {

/// An organism that takes its inputs from the caller, step by step, and whose every field can be read.
class SteppedLife {
 public:
  /// Of the world, which must be of the lattice model, only the tissue counts. It must have every cell that
  /// the genome names. With `saved`, the life goes on from that text, and with its seed.
  SteppedLife(ir::Genome genome, const World& world, uint64_t seed,
              EngineKind engine = EngineKind::Interpreter,
              std::optional<std::string_view> saved = std::nullopt);

  /// Takes a value in [0, 1] for each sensor, and one for the reward sensor. Returns the outputs. Throws
  /// `Error` for other inputs, and where the organism passes a limit, which ends its life.
  std::span<const float> step(std::span<const float> inputs, float reward = 0);

  /// Lives the task of the world that it was made with, in place of its first steps. `seed` must be its own.
  Outcome live(const LatticeWorld& world, uint64_t seed, const LifeOptions& options) {
    return Life(organism_, world, options).run(seed);
  }

  const Organism& organism() const { return organism_; }
  OrganismState state() { return organism_.state(); }
  /// The text of a saved organism, as `run --load` reads it.
  std::string save();

 private:
  ir::Genome genome_;
  LatticeWorld world_;
  uint64_t seed_;
  ir::Program program_;
  std::unique_ptr<ir::Kernel> kernel_;
  Organism organism_;
  bool isOver_ = false;
};

}  // namespace neurula
