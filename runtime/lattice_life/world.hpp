#pragma once

#include "runtime/model/world.hpp"
#include "runtime/tasks/pattern.hpp"
#include "runtime/world/setup.hpp"

namespace neurula {

class DataTask;

/// A world of the lattice model: a tissue, and a task that lasts for some steps.
struct LatticeWorld final : World, Ports {
  Tissue tissue;
  std::shared_ptr<const Task> task;      ///< With none, all inputs are 0.
  std::string taskName;                  ///< What messages call the task.
  std::shared_ptr<const DataTask> data;  ///< The task again, where it is a data set.
  uint64_t steps = 0;
  float noise = 0;  ///< The standard deviation of what is added to each sensor's input.
  /// What `task.tolerance` and `task.goal` gave, from which `goal` follows.
  std::optional<float> givenTolerance;
  std::optional<double> givenGoal;
  /// For a table that is shown twice: `before`, `regrowth` and `after`.
  std::vector<PhasedTask::Span> tablePhases;
  /// What it was resolved from, where it can have any number of segments. Otherwise null.
  std::shared_ptr<const Setup> resizableSetup;

  /// A world with this one's tissue and names, and no task.
  LatticeWorld withoutTask(uint64_t lifetime) const;
  /// Whether nothing cuts the task short or draws it out.
  bool hasOwnLength() const;
  uint64_t trials() const { return task ? task->trials() : 0; }
  /// The seed that the organism of a life grows from. It is the life's own, unless a data set fixes it.
  uint64_t growthSeed(uint64_t lifeSeed) const;
  /// Null unless the task is made of phases.
  const PhasedTask* phasedTask() const { return dynamic_cast<const PhasedTask*>(task.get()); }
  /// Null unless the task is a map of cell types.
  const PatternTask* pattern() const { return dynamic_cast<const PatternTask*>(task.get()); }
  /// None unless the task is made of phases, or is a table that is shown twice.
  std::span<const PhasedTask::Span> phases() const;

  ir::Model model() const override { return ir::Model::Lattice; }
  ir::Periphery periphery() const override;
  std::string nameOf(ir::Operand substrate) const override;

  std::span<const std::string_view> measureNames() const override;

  double workInLife() const override { return static_cast<double>(steps) * tissue.size.sites(); }
  bool sharesLifeAmongThreads() const override;
  std::unique_ptr<const Executable> compile(const ir::Genome& genome, const Engine& engine,
                                            uint64_t lives) const override;
  std::unique_ptr<Simulator> makeSimulator(const SimulatorOptions& options) const override;
  std::string toToml(std::string_view parent) const override;
  double merit(const Outcome& outcome) const override;
  bool isScored() const override;
  std::shared_ptr<const World> withSegments(uint32_t segments) const override;
  std::shared_ptr<const World> forSelection() const override;
  bool dependsOnSeed() const override;
  uint64_t episodesInLife() const override { return std::max<uint64_t>(trials(), 1); }
  std::optional<ConstantBaseline> constantBaseline() const override;
  void requireSolvable() const override;
};

/// Fills in what a setup leaves unsaid: sensors and actuators from the task, or else from those that a genome
/// has `named`, and a tissue that has room for them. Throws `Error` where the parts do not fit together.
LatticeWorld resolveLattice(const Setup& setup, ir::Periphery named);

/// Throws `Error` for a world of another model, saying that `feature` is for the lattice.
std::shared_ptr<const LatticeWorld> asLattice(const World& world, std::string_view feature = "this");

/// The `[[injury]]` tables of a world file. `parent` is as in `World::toToml`.
std::string toToml(std::span<const Injury> injuries, std::string_view parent = "");

}  // namespace neurula
