#pragma once

#include <utility>

#include "compiler/ir/usage.hpp"
#include "runtime/adult/compiled_adult.hpp"
#include "runtime/adult/grown_network.hpp"
#include "runtime/lattice/death_and_movement.hpp"
#include "runtime/lattice/gene_activity.hpp"
#include "runtime/lattice/organism_state.hpp"
#include "runtime/lattice/shortcuts.hpp"

namespace neurula {

/// How an organism turns itself into a circuit.
struct Compilation {
  const adult::KernelCache* cache = nullptr;  ///< Without one, circuits are interpreted.
  /// With `Behaviour`, a snapshot or a state is right only in its cells, its wiring and its outputs.
  ir::Observed observed = ir::Observed::State;
  bool inputsAreKnown = false;  ///< Whether the caller will use `Organism::follow` once it can.
};

/// The lattice model of docs/model.md. One organism can live any number of lives, of any genomes, and
/// allocates only when a life needs more than every one before it. Once its wiring is final, and where that
/// pays, it compiles itself to a circuit and takes the rest of its steps there.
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

  /// Goes back to a state that this life had as an adult, but keeps its age.
  void rewind(const OrganismState& state);

  /// Makes the life that has just started an adult from its first injury on, so that nothing grows back.
  void stopGrowingAtInjury();

  /// Holds until it is set again. The cache must outlast the lives in which it does.
  void setCompilation(const Compilation& compilation) { compilation_ = compilation; }
  /// From the next life on, the team shares the steps in which there are enough neurons. It must outlast
  /// those lives.
  void setTeam(const Team* team) { team_ = team; }

  /// `inputs` has a value in [0, 1] for each sensor, and `reward` is what the reward sensor reads.
  void step(std::span<const float> inputs, float reward);

  /// The rest of the life as a circuit. Returns nothing where that would be too large, where an injury or
  /// adulthood is still to come, or where it cannot be proved that an organism which is not an adult has
  /// stopped growing.
  std::optional<adult::Circuit> circuit(ir::Observed observed);
  adult::Backend backend() const { return {context_->medium(), context_->simdLevel(), compilation_.cache}; }
  /// Changes over to its `circuit` now, whether or not that pays. Returns false where it has none. The genes'
  /// activity must not be being recorded.
  bool compile();
  /// About how many steps in the tissue take as long as compiling does. By itself it compiles no sooner.
  static uint64_t compilingCostInSteps(uint32_t neurons) { return 64 + uint64_t{16} * neurons; }
  bool isCompiled() const { return compiled_.has_value(); }
  /// Whether it is compiled and never reads the reward, so that it can take many steps at once.
  bool canFollowScript() const { return compiled_ && !compiled_->circuit().readsReward(); }
  /// As `CompiledAdult::follow`. Afterwards the reward sensor reads 0.
  void follow(const adult::InputScript& script, std::span<float> outputs);

  std::span<const float> outputs() const {
    return {cells_.activation() + cells_.actuatorLanes().begin, cells_.actuatorLanes().size()};
  }
  uint32_t neurons() const { return cells_.neurons(); }
  uint64_t synapses() const { return synapses_.size(); }
  /// How many sensors and actuators have no synapse, leaving out the reward sensor.
  uint32_t unwiredPeriphery() const { return synapses_.unwiredPeriphery(); }
  const TissueContext& context() const { return *context_; }
  /// Those of this life, with the steps that its seed has drawn, in order.
  const std::vector<Injury>& injuries() const { return deathAndMovement_.injuries(); }
  /// How many of its neurons were born after its first injury.
  uint32_t neuronsRegrown() const;
  uint64_t neuronsInjured() const { return deathAndMovement_.toll().removed; }
  /// How many steps it has taken.
  uint32_t age() const { return rngKey_.step; }
  bool isAdult() const { return adultAt_ && age() >= *adultAt_; }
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
  /// Call it when a life has been started or restored.
  void finishStart();
  void becomeAdult();
  /// Returns whether any changed.
  bool setSensors(std::span<const float> inputs, float reward) {
    float* sensor = cells_.activation() + cells_.sensorLanes().begin;
    bool changed = false;
    for (const float input : inputs) changed |= std::exchange(*sensor++, input) != input;
    if (context_->chemistry().rewardSensor) changed |= std::exchange(*sensor, reward) != reward;
    return changed;
  }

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
  /// Whether a neuron may still divide, die, move or start a cone while its genes are at rest.
  bool mayChangeAtRest();
  void drawChances(Interval chunk, Share* share);
  /// How many threads share this step.
  size_t countShares() const;

  // The change to a circuit, in organism_circuit.cpp.
  void considerCompiling();
  bool isFasterThanTissue(const adult::Circuit& made) const;
  std::optional<adult::GrownNetwork> grownNetwork();
  /// Lists what the neuron must never express, and the fields that must rest, for the wiring to stay as it
  /// is. Returns false where one of its cones under way may still make a synapse.
  bool forbidGrowth(adult::GrownNetwork::Cell& neuron, std::span<adult::GrownNetwork::Field> fields);
  void listVariables(adult::GrownNetwork& network);
  void adopt(adult::Circuit made);
  void stepCircuit(std::span<const float> inputs, float reward);
  /// Brings the sensors, the actuators and the age up to date. The neurons wait for the next two functions.
  void finishCircuitSteps(uint32_t steps, std::span<const float> inputs, float reward,
                          std::span<const float> outputs);
  void takeVariablesFromCircuit() const;
  void takeFieldsFromCircuit();

  std::shared_ptr<const TissueContext> context_;
  const ir::Program* program_ = nullptr;
  const ir::Kernel* kernel_ = nullptr;
  GeneActivity* genes_ = nullptr;
  const Team* team_ = nullptr;
  RngKey rngKey_;
  std::optional<uint32_t> adultAt_;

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

  static constexpr uint64_t kNever = ~uint64_t{0};
  Compilation compilation_;
  uint32_t startAge_ = 0;
  uint64_t nextAttempt_ = kNever;  ///< The age at which it next considers compiling.
  std::optional<adult::CompiledAdult> compiled_;
  /// Where the tissue keeps each variable of the latest `grownNetwork`.
  std::vector<float*> variableStorage_;
};

}  // namespace neurula
