// Builds a circuit's nodes, and works out on the way all that does not depend on a given value.
#pragma once

#include "runtime/adult/circuit.hpp"

namespace neurula::adult {

/// What is known of a value in every step.
struct Bounds {
  float low = 0, high = 1;
  bool isFlushed = false;  ///< Whether it is always 0 or at least the threshold.
};

/// Nodes with their bounds, of which no two computed ones are equal.
class NodeTable {
 public:
  void clear();
  Value addGiven(Bounds bounds);
  /// Returns an equal node if there is one.
  Value addComputed(const Node& node, Bounds bounds);

  const std::vector<Node>& nodes() const { return nodes_; }
  Bounds boundsOf(uint32_t node) const { return bounds_[node]; }

 private:
  uint32_t& slotOf(const Node& node);

  std::vector<Node> nodes_;
  std::vector<Bounds> bounds_;
  std::vector<uint32_t> slots_;  ///< An open-addressed hash set of nodes, at most half full.
};

/// A machine for `ir::apply` and the model's rules whose results are nodes. It leaves out an operation only
/// where the bounds of its operands show that this changes no bit. Rounding keeps the order of numbers, so
/// bounds that are computed in floats are exact.
class FoldingMachine {
 public:
  FoldingMachine(NodeTable& table, float threshold) : table_(table), scalar_{threshold} {}

  Value apply(ir::Primitive primitive, Value a, Value b, Value c) const {
    if (a.isConstant() && b.isConstant() && c.isConstant())
      return Value::of(ir::apply(scalar_, primitive, a.constant, b.constant, c.constant));
    return ir::apply(*this, primitive, a, b, c);
  }

  static Value zero() { return Value::of(0); }
  static Value one() { return Value::of(1); }
  Value add(Value a, Value b) const;
  Value subtract(Value a, Value b) const;
  Value multiply(Value a, Value b) const;
  Value min(Value a, Value b) const;
  Value max(Value a, Value b) const;
  Value ifZero(Value test, Value then, Value otherwise) const;
  Value flush(Value a) const;

 private:
  Bounds boundsOf(Value value) const;
  /// The node that computes the value by this primitive, or null.
  const Node* computedBy(Value value, ir::Primitive primitive) const;
  Value result(Bounds bounds, ir::Primitive primitive, Value a, Value b = {}, Value c = {}) const;

  NodeTable& table_;
  ir::ScalarMachine scalar_;
};

}  // namespace neurula::adult
