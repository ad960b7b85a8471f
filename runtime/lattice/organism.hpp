#pragma once

#include "runtime/lattice/activity.hpp"
#include "runtime/lattice/cones.hpp"
#include "runtime/lattice/division.hpp"
#include "runtime/lattice/gene_activity.hpp"

namespace neurula {

/// Everything about an organism that `--state` shows.
struct Snapshot {
  struct Cell {
    Position position;
    ir::Operand type;
    float activation;

    friend bool operator==(const Cell&, const Cell&) = default;
  };

  std::vector<Cell> cells;  ///< By id.
  std::vector<Synapses::Synapse> synapses;

  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

/// The lattice model of docs/model.md. One organism can live any number of lives, of any genomes, and
/// allocates only when a life needs more than every one before it.
class Organism {
 public:
  explicit Organism(std::shared_ptr<const Habitat> habitat);
  Organism(const Organism&) = delete;
  Organism& operator=(const Organism&) = delete;

  /// Starts a life. `kernel` runs `program.kernel`, and both must outlast the life. Throws `Error` where the
  /// organism could not fit in memory.
  void conceive(const ir::Program& program, const ir::Kernel& kernel, uint64_t seed,
                GeneActivity* genes = nullptr);

  /// `inputs` has a value in [0, 1] for each sensor, and `reward` is what the reward sensor reads.
  void step(std::span<const float> inputs, float reward);

  std::span<const float> outputs() const {
    return {cells_.activation() + cells_.actuatorLanes().begin, cells_.actuatorLanes().size()};
  }
  uint32_t neurons() const { return cells_.neurons(); }
  uint64_t synapses() const { return synapses_.size(); }
  /// How many sensors and actuators have no synapse, leaving out the reward sensor.
  uint32_t unwiredPeriphery() const { return synapses_.unwiredPeriphery(); }
  const Habitat& habitat() const { return *habitat_; }
  Snapshot snapshot() const;

 private:
  void sense(std::span<const float> inputs, float reward);
  void express();
  void takeChances(Interval chunk);
  void divide();
  void welcome(CellId neuron);

  std::shared_ptr<const Habitat> habitat_;
  const ir::Program* program_ = nullptr;
  const ir::Kernel* kernel_ = nullptr;
  GeneActivity* genes_ = nullptr;
  Dice dice_;

  KernelRows rows_;
  Cells cells_;
  Fields fields_;
  Synapses synapses_;
  Cones cones_;
  Division division_;
  Activity activity_;

  /// The last run of the kernel changed nothing, and neither has anything that it reads since, apart from
  /// fields. Another run would give the same results, so its rows stand.
  bool atRest_ = false;
  bool chancesTaken_ = false;
  bool cellsChanged_ = false;
  bool earlyBirthsOver_ = false;
  bool canDivide_ = false;
};

}  // namespace neurula
