#include "runtime/adult/folding.hpp"

#include <algorithm>
#include <bit>

#include "support/assert.hpp"

namespace neurula::adult {

using ir::Primitive;

void NodeTable::clear() {
  nodes_.clear();
  bounds_.clear();
  std::ranges::fill(slots_, Value::kConstant);
}

Value NodeTable::addGiven(Bounds bounds) {
  nodes_.push_back({.isGiven = true});
  bounds_.push_back(bounds);
  return {static_cast<uint32_t>(nodes_.size() - 1)};
}

uint32_t& NodeTable::slotOf(const Node& node) {
  auto hash = static_cast<uint64_t>(node.primitive);
  for (const Value operand : {node.a, node.b, node.c})
    hash = (hash + operand.node + std::bit_cast<uint32_t>(operand.constant)) * 0x9E3779B97F4A7C15;
  for (size_t probe = hash >> 32;; ++probe) {
    uint32_t& slot = slots_[probe & (slots_.size() - 1)];
    if (slot == Value::kConstant || nodes_[slot] == node) return slot;
  }
}

Value NodeTable::addComputed(const Node& node, Bounds bounds) {
  constexpr size_t kFewestSlots = 512;
  if (2 * nodes_.size() >= slots_.size()) {
    slots_.assign(std::max(kFewestSlots, std::bit_ceil(4 * nodes_.size())), Value::kConstant);
    for (uint32_t index = 0; index < nodes_.size(); ++index)
      if (!nodes_[index].isGiven) slotOf(nodes_[index]) = index;
  }
  uint32_t& slot = slotOf(node);
  if (slot != Value::kConstant) return {slot};
  slot = static_cast<uint32_t>(nodes_.size());
  nodes_.push_back(node);
  bounds_.push_back(bounds);
  return {slot};
}

Bounds FoldingMachine::boundsOf(Value value) const {
  if (!value.isConstant()) return table_.boundsOf(value.node);
  return {value.constant, value.constant, scalar_.flush(value.constant) == value.constant};
}

const Node* FoldingMachine::computedBy(Value value, Primitive primitive) const {
  if (value.isConstant()) return nullptr;
  const Node& node = table_.nodes()[value.node];
  return node.primitive == primitive ? &node : nullptr;
}

Value FoldingMachine::result(Bounds bounds, Primitive primitive, Value a, Value b, Value c) const {
  NEURULA_ASSERT(bounds.low <= bounds.high);
  if (bounds.low == bounds.high) return Value::of(bounds.low + 0.0F);  // -0 becomes 0.
  bounds.isFlushed |= bounds.low >= scalar_.threshold;
  // One order for the operands lets equal nodes be found. The newer comes first, and a constant last.
  if (commutes(primitive) && !b.isConstant() && (a.isConstant() || a.node < b.node)) std::swap(a, b);
  return table_.addComputed({false, primitive, a, b, c}, bounds);
}

Value FoldingMachine::add(Value a, Value b) const {
  if (a == zero()) return b;
  if (b == zero()) return a;
  const Bounds x = boundsOf(a), y = boundsOf(b);
  return result({x.low + y.low, x.high + y.high, x.isFlushed && y.isFlushed}, Primitive::Add, a, b);
}

Value FoldingMachine::subtract(Value a, Value b) const {
  if (b == zero()) return a;
  if (a == b) return zero();
  const Bounds x = boundsOf(a), y = boundsOf(b);
  const Bounds bounds{x.low - y.high, x.high - y.low};
  return a == one() ? result(bounds, Primitive::Complement, b) : result(bounds, Primitive::Subtract, a, b);
}

Value FoldingMachine::multiply(Value a, Value b) const {
  if (a == one()) return b;
  if (b == one()) return a;
  const Bounds x = boundsOf(a), y = boundsOf(b);
  const auto [low, high] = std::minmax({x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high});
  const bool isFlushed = (x.isFlushed && y.low >= 1) || (y.isFlushed && x.low >= 1);
  return result({low, high, isFlushed}, Primitive::Multiply, a, b);
}

Value FoldingMachine::min(Value a, Value b) const {
  const Bounds x = boundsOf(a), y = boundsOf(b);
  if (a == b || x.high <= y.low) return a;
  if (y.high <= x.low) return b;
  const Bounds bounds{std::min(x.low, y.low), std::min(x.high, y.high), x.isFlushed && y.isFlushed};
  if (const Node* sum = computedBy(a, Primitive::Add); sum != nullptr && b == one())
    return result(bounds, Primitive::AddCapped, sum->a, sum->b);
  return result(bounds, Primitive::Min, a, b);
}

Value FoldingMachine::max(Value a, Value b) const {
  const Bounds x = boundsOf(a), y = boundsOf(b);
  if (a == b || x.low >= y.high) return a;
  if (y.low >= x.high) return b;
  const Bounds bounds{std::max(x.low, y.low), std::max(x.high, y.high), x.isFlushed && y.isFlushed};
  if (const Node* difference = computedBy(a, Primitive::Subtract); difference != nullptr && b == zero())
    return result(bounds, Primitive::SubFloored, difference->a, difference->b);
  return result(bounds, Primitive::Max, a, b);
}

Value FoldingMachine::ifZero(Value test, Value then, Value otherwise) const {
  if (test == zero() || then == otherwise) return then;
  if (const Bounds tested = boundsOf(test); tested.low > 0 || tested.high < 0) return otherwise;
  if (then == zero() && otherwise == test) return test;
  const Bounds x = boundsOf(then), y = boundsOf(otherwise);
  const Bounds bounds{std::min(x.low, y.low), std::max(x.high, y.high), x.isFlushed && y.isFlushed};
  if (then == zero()) return result(bounds, Primitive::IfAny, otherwise, test);
  if (otherwise == zero()) return result(bounds, Primitive::IfNone, then, test);
  return result(bounds, Primitive::Replace, then, test, otherwise);
}

Value FoldingMachine::flush(Value a) const {
  const Bounds x = boundsOf(a);
  if (x.isFlushed) return a;
  return result({scalar_.flush(x.low), scalar_.flush(x.high), true}, Primitive::Flush, a);
}

}  // namespace neurula::adult
