#pragma once

#include "runtime/lattice/death_and_movement.hpp"
#include "runtime/lattice/gene_activity.hpp"
#include "runtime/lattice/organism_state.hpp"
#include "runtime/lattice/shortcuts.hpp"

namespace neurula {

/// The lattice model of docs/model.md. One organism can live any number of lives, of any genomes, and
/// allocates only when a life needs more than every one before it.
class Organism {
 public:
  explicit Organism(std::shared_ptr<const TissueContext> context);
  Organism(const Organism&) = delete;
  Organism& operator=(const Organism&) = delete;

  /// Starts a life. `kernel` runs `program.kernel`, and both must outlast the life. Throws `Error` where the
  /// organism could not fit in memory.
  void startLife(const ir::Program& program, const ir::Kernel& kernel, uint64_t seed,
                 GeneActivity* genes = nullptr);
  /// Starts a life from a valid state that a life of the same genome, optimised or not, had in this tissue.
  void restore(const ir::Program& program, const ir::Kernel& kernel, uint64_t seed,
               const OrganismState& state, GeneActivity* genes = nullptr);

  /// From the next life on, the team shares the steps in which there are enough neurons. It must outlast
  /// those lives.
  void setTeam(const Team* team) { team_ = team; }

  /// `inputs` has a value in [0, 1] for each sensor, and `reward` is what the reward sensor reads.
  void step(std::span<const float> inputs, float reward);

  std::span<const float> outputs() const {
    return {cells_.activation() + cells_.actuatorLanes().begin, cells_.actuatorLanes().size()};
  }
  uint32_t neurons() const { return cells_.neurons(); }
  uint64_t synapses() const { return synapses_.size(); }
  /// How many sensors and actuators have no synapse, leaving out the reward sensor.
  uint32_t unwiredPeriphery() const { return synapses_.unwiredPeriphery(); }
  const TissueContext& context() const { return *context_; }
  uint64_t neuronsInjured() const { return deathAndMovement_.injured(); }
  /// How many steps it has taken.
  uint32_t age() const { return rngKey_.step; }
  /// The latest step in which a synapse was made.
  std::optional<uint32_t> lastWired() const { return lastWired_; }
  /// The type of any cell that has ever lived.
  ir::Operand typeOf(CellId id) const;
  Snapshot snapshot() const;
  /// It leaves out the cones that can make no new synapse, unless the genes' activity is being recorded.
  OrganismState state();

 private:
  /// What one thread of a team works with.
  struct Share {
    KernelRows rows;
    ChanceEvents births;
    std::vector<Interval> deposits;
    Cones::Share cones;
  };

  void prepare(const ir::Program& program, const ir::Kernel& kernel, uint64_t seed, GeneActivity* genes,
               bool hasDead);
  void restoreCells(const OrganismState& state);
  void addNeuron(Site site, uint32_t type);
  void startEmitting(CellId neuron);
  void spreadIfCrowded();

  // The phases of a step.
  void injure();
  void sense(std::span<const float> inputs, float reward);
  void transmit();
  void express();
  void dieAndMove();
  void divide();
  void emitAndDiffuse(CellId firstDaughter);
  void grow();

  /// `share` is null unless a team shares the step.
  void express(Interval lanes, Share* share);
  void drawChances(Interval chunk, Share* share);
  /// How many threads share this step.
  size_t countShares() const;

  std::shared_ptr<const TissueContext> context_;
  const ir::Program* program_ = nullptr;
  const ir::Kernel* kernel_ = nullptr;
  GeneActivity* genes_ = nullptr;
  const Team* team_ = nullptr;
  RngKey rngKey_;

  KernelRows rows_;
  Cells cells_;
  Fields fields_;
  Synapses synapses_;
  Cones cones_;
  ChanceEvents births_;
  DeathAndMovement deathAndMovement_;
  Shortcuts shortcuts_;
  std::vector<Share> shares_;
  std::optional<uint32_t> lastWired_;
};

}  // namespace neurula
