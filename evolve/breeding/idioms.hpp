#pragma once

#include "evolve/breeding/body_plan.hpp"
#include "evolve/breeding/mistake.hpp"
#include "evolve/variation/variation.hpp"

namespace neurula::evolve {

/// Writes whole phrases of the language into a genome. A useful step, such as a relay cell with its own
/// wiring and transmitter, takes five or six of the paper's mutations at once. An idiom knows the genome that
/// it changes and the world's periphery, and of the task at most a row in which that genome is wrong. It
/// writes in the notation of its plan.
class Idioms {
 public:
  /// `plan` is that of the genome, or of a close ancestor.
  Idioms(EditableGenome& editable, BodyPlan plan, ir::Periphery periphery, Random& random)
      : editable_(editable),
        plan_(std::move(plan)),
        periphery_(periphery),
        inputs_(inputsOf(periphery)),
        random_(random) {}

  /// Fills an empty genome with a small network from the sensors to the actuators.
  void found();

  /// Adds a gene that drives the activation of some type from its signals.
  void addResponse() { addResponseIn(randomListener()); }
  /// Copies a gene that drives an activation, with one or two of its guards reversed or replaced.
  void addVariant();
  /// Adds a relay, or a cell that computes something from several of the sources of its target.
  void addCell();
  /// Adds a dendrite or an axon, and perhaps a response to what it brings.
  void addWire();
  /// Narrows a gene to a type, or to the presence or absence of one of its type's signals.
  void addGuard();
  /// Adds a protein that a condition makes. It fades, or holds itself for good, or holds until a signal
  /// clears it. In the full notation a neuron's own activation may be the memory instead.
  void addMemory();
  /// Changes how much a signal adds to an activation or takes from it.
  void changeGain();

  // These need the full notation.

  /// Adds a response that corrects the output in this row, and in those that share some of its inputs. Half
  /// the time it leaves out every guard that no row with the opposite target needs, and otherwise some at
  /// random.
  void addCorrection(const Mistake& mistake);
  /// Adds a cell whose activation is the mean of its target's inputs, or of some of them, and a bump on it.
  void addCount();
  /// Adds a response to one level of a source that has inputs of its own, and to none of the levels around
  /// it.
  void addBump() { addBumpIn(randomListener()); }

  /// The substrates that the genome can make, and one of each kind that it may not.
  Palette palette() const;

 private:
  using Type = BodyPlan::Type;

  bool isFull() const { return plan_.notation == Notation::Full; }
  ir::Operand randomSource();
  size_t randomListener();
  ir::Item randomGuard(ir::Operand signal);
  std::vector<ir::Item> randomCondition(size_t type);

  ir::Item randomDrive();
  /// The one type in which a gene can fire. Null where there may be several.
  const Type* typeOf(const EditableGenome::Gene& gene) const;
  /// Null where no gene drives an activation.
  EditableGenome::Gene* randomResponse();
  void addGene(size_t type, std::vector<ir::Item> atoms, ir::Item command);
  void connect(ir::Operand source, size_t target);
  void addRelay(ir::Operand source, size_t mother, std::span<const size_t> targets);
  /// Has a type respond to how far two signals differ.
  void addDifference(size_t type, ir::Operand first, ir::Operand second);
  void addResponseIn(size_t type);
  void addComputingCell(size_t target);
  void addFeedback(size_t type);
  void addBumpIn(size_t type);
  void changeNumber();
  void changeCountOfCommands();

  EditableGenome& editable_;
  BodyPlan plan_;
  ir::Periphery periphery_;
  std::vector<ir::Operand> inputs_;
  Random& random_;
};

}  // namespace neurula::evolve
