#pragma once

#include "runtime/lattice_life/simulator.hpp"

namespace neurula {

/// Every substrate and receptor that the genome names or the tissue has, in order.
std::vector<ir::Operand> substratesOf(const ir::Genome& genome, const Tissue& tissue);
/// With a gene more for each substrate. It only reads the level, which keeps a field simulated.
ir::Genome withProbes(ir::Genome genome, std::span<const ir::Operand> substrates);

/// A genome as it is written, lived with no shortcut, so that every gene, level and cone can be looked at.
class Inspection {
 public:
  Inspection(const ir::Genome& genome, std::shared_ptr<const LatticeWorld> world, const Engine& engine);

  /// Call it once. With `from`, the life goes on from that state.
  Outcome live(uint64_t seed, const LifeOptions& options, const OrganismState* from = nullptr);

  const LatticeWorld& world() const { return *world_; }
  Organism& organism() { return organism_; }
  const GeneActivity& activity() const { return activity_; }

  std::span<const ir::Operand> substrates() const { return substrates_; }
  /// The level of one of the `substrates` that a neuron's genes read in the latest step.
  std::optional<float> level(size_t substrate, CellId cell) const {
    return activity_.value(activity_.records().size() + substrate, cell);
  }

 private:
  std::shared_ptr<const LatticeWorld> world_;
  std::vector<ir::Operand> substrates_;
  ir::Program program_;
  std::unique_ptr<ir::Kernel> kernel_;
  GeneActivity activity_;
  Organism organism_;
};

}  // namespace neurula
