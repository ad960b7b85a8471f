#pragma once

#include "evolve/lattice/body_plan.hpp"
#include "evolve/variation/variation.hpp"

namespace neurula::evolve {

/// Writes whole phrases of the language into a genome. A useful step, such as a relay cell with its own
/// wiring and transmitter, takes five or six of the paper's mutations at once. An idiom knows the genome that
/// it changes and the world's periphery, and nothing of the task. It uses only the paper's operations.
class Idioms {
 public:
  /// `plan` is that of the genome, or of a close ancestor.
  Idioms(EditableGenome& editable, BodyPlan plan, ir::Periphery periphery, Random& random)
      : editable_(editable), plan_(std::move(plan)), periphery_(periphery), random_(random) {}

  /// Fills an empty genome with a small network from the sensors to the actuators.
  void found();

  /// Adds a gene that drives the activation of some type from its signals.
  void addResponse() { addResponseIn(randomListener()); }
  /// Adds a relay, or a cell that computes something from several of the sources of its target.
  void addCell();
  /// Adds a dendrite or an axon, and perhaps a response to what it brings.
  void addWire();
  /// Narrows a gene to a type, or to the presence or absence of one of its type's signals.
  void addGuard();
  /// Adds a protein that a condition makes. It fades, or holds itself for good, or holds until a signal
  /// clears it.
  void addMemory();
  /// Adds a signal to an activation, takes it away, or does more of one and less of another.
  void changeGain();

  /// The substrates that the genome can make, and one of each kind that it may not.
  Palette palette() const;

 private:
  using Type = BodyPlan::Type;

  uint32_t inputCount() const { return periphery_.sensors + (periphery_.rewardSensor ? 1 : 0); }
  ir::Operand input(uint32_t index) const;
  ir::Operand randomSource();
  size_t randomListener();
  ir::Item randomGuard(ir::Operand signal);
  std::vector<ir::Item> randomCondition(size_t type);

  size_t addType(size_t mother);
  void connect(ir::Operand source, size_t target);
  void addRelay(ir::Operand source, size_t mother, std::span<const size_t> targets);
  void addResponseIn(size_t type);

  EditableGenome& editable_;
  BodyPlan plan_;
  ir::Periphery periphery_;
  Random& random_;
};

}  // namespace neurula::evolve
