#pragma once

#include "evolve/lattice/body_plan.hpp"
#include "evolve/lattice/variation.hpp"

namespace neurula::evolve {

/// Writes whole phrases of the language into a draft. A useful step, such as a relay cell with its own wiring
/// and transmitter, takes five or six of the paper's mutations at once. An idiom knows the genome that it
/// changes and the world's periphery, and nothing of the task. It uses only the paper's operations.
class Idioms {
 public:
  /// `plan` is that of the draft, or of a close ancestor.
  Idioms(Draft& draft, BodyPlan plan, ir::Periphery periphery, Random& random)
      : draft_(draft), plan_(std::move(plan)), periphery_(periphery), random_(random) {}

  /// Fills an empty draft with a small network from the sensors to the actuators.
  void found();
  /// Applies one idiom, and says which.
  Change applyAny();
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
  void addResponse(size_t type);
  void addCell();
  void addWire();
  void addGuard();
  void addMemory();
  void changeGain();

  Draft& draft_;
  BodyPlan plan_;
  ir::Periphery periphery_;
  Random& random_;
};

}  // namespace neurula::evolve
