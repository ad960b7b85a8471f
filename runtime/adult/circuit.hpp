// A circuit is one step of an organism whose wiring is final, as a graph of arithmetic with no loops.
#pragma once

#include <vector>

#include "compiler/ir/primitives.hpp"
#include "runtime/tissue/grid.hpp"

namespace neurula::adult {

/// A constant, or the result of one of a circuit's nodes.
struct Value {
  static constexpr uint32_t kConstant = ~uint32_t{0};

  uint32_t node = kConstant;
  float constant = 0;

  static constexpr Value of(float number) { return {kConstant, number}; }
  constexpr bool isConstant() const { return node == kConstant; }
  friend bool operator==(const Value&, const Value&) = default;
};

struct Node {
  /// Whether its value comes from outside the step: an input, a state or the reading of a field.
  bool isGiven = false;
  /// Any other node is `ir::apply(machine, primitive, a, b, c)`.
  ir::Primitive primitive = ir::Primitive::Copy;
  Value a, b, c;

  friend bool operator==(const Node&, const Node&) = default;
};

/// A number that a neuron carries from one step to the next, or a parameter that all neurons share.
struct Variable {
  enum class Kind : uint8_t {
    Activation,
    Transmitter,  ///< The one that the neuron sends, as an index into the program's transmitters.
    Protein,
    Weight,
    Parameter,  ///< One of the program's. It keeps whatever value it starts with.
  };

  Kind kind = Kind::Activation;
  CellId neuron = 0;
  ir::Operand type;       ///< The neuron's.
  ir::Operand substrate;  ///< The internal protein, or the transmitter that a weight is for.
  CellId source = 0;      ///< For a weight, the cell that its synapse comes from.
  float initial = 0;      ///< Its value when the circuit was made.
};

/// A step sets the given nodes, computes the others in order, and then, all at once, takes the outputs and
/// moves each state to its next value. Last, each field takes its deposits and diffuses.
struct Circuit {
  /// The making of a circuit is given up beyond this.
  static constexpr size_t kMostNodes = size_t{1} << 18;

  struct State {
    Variable variable;
    uint32_t number;  ///< Its index among the variables of the `GrownNetwork`.
    Value now, next;
  };

  /// Where a neuron reads a field or adds to it.
  struct Tap {
    Site site;
    Value value;
  };

  /// An external protein whose levels still change. A deposit makes the level at its site
  /// `min(1, level + value)`, and then every site becomes `rules::diffused`.
  struct Field {
    ir::Operand substrate;
    uint32_t number;             ///< Its index among the program's fields.
    std::vector<float> initial;  ///< By site of the tissue's `Grid`.
    std::vector<Tap> readings, deposits;
  };

  /// Each reads only those before it.
  std::vector<Node> nodes;
  /// One for each sensor, and then one for the reward. That of an input which nothing reads is a constant.
  std::vector<Value> inputs;
  std::vector<Value> outputs;  ///< By actuator.
  std::vector<State> states;
  std::vector<Field> fields;

  bool hasMemory() const { return !states.empty() || !fields.empty(); }
  bool readsReward() const { return !inputs.back().isConstant(); }
};

/// Drops the nodes, states and fields that no output depends on in any step. With `keepsState` it drops only
/// nodes.
void prune(Circuit& circuit, bool keepsState);

}  // namespace neurula::adult
