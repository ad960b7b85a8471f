#pragma once

#include "runtime/lattice/activity.hpp"
#include "runtime/lattice/fates.hpp"
#include "runtime/lattice/gene_activity.hpp"
#include "runtime/lattice/organism_state.hpp"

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
  /// The same, but from a sound state of this tissue that a life of the same genome, optimised or not, had.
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
  uint64_t neuronsInjured() const { return fates_.injured(); }
  /// How many steps it has taken.
  uint32_t age() const { return rngKey_.step; }
  /// The latest step in which a synapse was made.
  std::optional<uint32_t> lastWired() const { return lastWired_; }
  /// Of any cell that has ever lived.
  ir::Operand typeOf(CellId id) const;
  Snapshot snapshot() const;
  /// It has all the cones only in a life whose genes' activity is recorded.
  OrganismState state();

 private:
  /// What one thread of a team works with.
  struct Share {
    KernelRows rows;
    Draws births;
    std::vector<Interval> deposits;
    Cones::Share cones;
  };

  void prepare(const ir::Program& program, const ir::Kernel& kernel, uint64_t seed, GeneActivity* genes,
               bool hasDead);
  void restoreCells(const OrganismState& state);
  void sense(std::span<const float> inputs, float reward);
  void express();
  /// Returns whether any weight changed.
  bool think(KernelRows& rows, Interval chunk);
  /// Null where this step is not to be shared.
  const Team* teamForStep() const;
  void expressTogether(const Team& team);
  void takeChances(Interval chunk);
  void divide();
  void welcome(CellId neuron);
  void spreadIfCrowded();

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
  Draws births_;
  Fates fates_;
  Activity activity_;
  std::vector<Share> shares_;

  /// The last run of the kernel changed nothing, and neither has anything that it reads since, apart from
  /// fields. Another run would give the same results, so its rows stand.
  bool atRest_ = false;
  bool chancesTaken_ = false;
  bool cellsChanged_ = false;
  bool earlyBirthsOver_ = false;
  bool canDivide_ = false;
  bool isMortal_ = false;
  std::optional<uint32_t> lastWired_;
};

}  // namespace neurula
