#include "compiler/ir/kernel_builder.hpp"

#include <bit>
#include <ranges>
#include <tuple>
#include <utility>

#include "support/assert.hpp"

namespace neurula::ir {

using Value = KernelBuilder::Value;

KernelBuilder::KernelBuilder(size_t expectedValues) : interned_(std::bit_ceil(2 * expectedValues + 2)) {
  nodes_.reserve(expectedValues + 1);
  nodes_.push_back({.origin = Node::Origin::Input, .flushed = true});  // Value::None
}

Value KernelBuilder::append(const Node& node) {
  nodes_.push_back(node);
  return static_cast<Value>(nodes_.size() - 1);
}

Value* KernelBuilder::findSlot(const Node& node) {
  const auto key = [](const Node& n) { return std::tuple(n.origin, n.primitive, n.a, n.b, n.c, n.constant); };
  uint64_t hash = std::bit_cast<uint32_t>(node.constant) + static_cast<uint64_t>(node.primitive);
  for (const Value operand : {node.a, node.b, node.c})
    hash = (hash * 31 + uint32_t(operand)) * 0x9E3779B97F4A7C15;
  for (size_t probe = hash >> 32;; ++probe) {
    Value& slot = interned_[probe & (interned_.size() - 1)];
    if (slot == Value::None || key((*this)[slot]) == key(node)) return &slot;
  }
}

Value KernelBuilder::intern(const Node& node) {
  if (2 * nodes_.size() >= interned_.size()) {
    const size_t size = std::bit_ceil(4 * nodes_.size());
    for (const Value value : std::exchange(interned_, std::vector<Value>(size)))
      if (value != Value::None) *findSlot((*this)[value]) = value;
  }
  Value* slot = findSlot(node);
  if (*slot == Value::None) *slot = append(node);
  return *slot;
}

Value KernelBuilder::input(bool flushed) {
  return append({.origin = Node::Origin::Input, .flushed = flushed, .row = rows_++});
}

Value KernelBuilder::state() {
  return append({.origin = Node::Origin::State, .flushed = true, .row = rows_++});
}

Value KernelBuilder::constant(float value) {
  return intern({.origin = Node::Origin::Constant,
                 .flushed = value == 0 || value >= kHighestThreshold,
                 .constant = value});
}

Value KernelBuilder::parameter(float value) {
  return append({.origin = Node::Origin::Parameter, .constant = value, .row = rows_++});
}

bool KernelBuilder::isConstant(Value value, float constant) {
  return (*this)[value].origin == Node::Origin::Constant && (*this)[value].constant == constant;
}

/// Whether the result is sure to be 0 or at least the threshold, so that it needs no flush.
bool KernelBuilder::staysFlushed(const Node& node) {
  switch (node.primitive) {
    case Primitive::Flush:
    case Primitive::Settle: return true;
    case Primitive::Subtract:
    case Primitive::SubFloored:
    case Primitive::Multiply:
    case Primitive::Complement: return false;
    default: return (*this)[node.a].flushed && (*this)[node.b].flushed && (*this)[node.c].flushed;
  }
}

Value KernelBuilder::apply(Primitive primitive, Value a, Value b, Value c) {
  NEURULA_ASSERT(a != Value::None && (b != Value::None) == (arity(primitive) > 1) &&
                 (c != Value::None) == (arity(primitive) > 2));
  if (primitive == Primitive::Flush && (*this)[a].flushed) return a;
  if ((primitive == Primitive::Add || primitive == Primitive::AddCapped) && isConstant(a, 0)) return b;
  if (primitive == Primitive::Subtract && isConstant(b, 0)) return a;
  if (primitive == Primitive::SubFloored && isConstant(a, 1)) return apply(Primitive::Complement, b);
  // The newer value goes first, since it may still be in registers.
  if (commutes(primitive) && a < b) std::swap(a, b);
  Node node{.primitive = primitive, .a = a, .b = b, .c = c};
  node.flushed = staysFlushed(node);
  return intern(node);
}

Value KernelBuilder::snapshot(Value value) {
  return (*this)[value].origin == Node::Origin::State ? apply(Primitive::Copy, value) : value;
}

void KernelBuilder::update(Value state, Value next) {
  NEURULA_ASSERT((*this)[state].origin == Node::Origin::State);
  const Node& computed = (*this)[next];
  const bool isLast = next == static_cast<Value>(nodes_.size() - 1);
  if (!isLast || computed.origin != Node::Origin::Computed || computed.row != kNoRow)
    next = append({.a = next});
  (*this)[next].row = (*this)[state].row;
}

Row KernelBuilder::expose(Value value) {
  Row& row = (*this)[value].row;
  if (row == kNoRow) row = rows_++;
  return row;
}

/// Counts the uses of each value by values that are needed, and gives each needed constant a row.
void KernelBuilder::countUses() {
  for (Node& node : std::views::reverse(nodes_)) {
    if (node.uses == 0 && node.row == kNoRow) continue;
    if (node.origin == Node::Origin::Constant && node.row == kNoRow) node.row = rows_++;
    for (const Value operand : {node.a, node.b, node.c}) ++(*this)[operand].uses;
  }
}

// Emits the needed values in the order in which they were built. One that only the next instruction reads
// gets no row, and a scratch row is reused after its last read.
KernelCode KernelBuilder::finish() && {
  countUses();
  KernelCode code{.firstScratch = rows_};
  code.instructions.reserve(nodes_.size());
  std::vector<Row> freeScratch;

  const auto release = [&](Value value) {
    Node& node = (*this)[value];
    if (--node.uses == 0 && node.row != kNoRow && node.row >= code.firstScratch)
      freeScratch.push_back(node.row);
    return node.row;
  };
  Node* previous = nullptr;
  for (Node& node : nodes_) {
    if (node.uses == 0 && node.row == kNoRow) continue;
    if (node.origin == Node::Origin::Constant || node.origin == Node::Origin::Parameter)
      code.constants.push_back({node.row, node.constant});
    if (node.origin != Node::Origin::Computed) continue;

    const bool chained = previous == &(*this)[node.a];
    if (previous != nullptr && previous->row == kNoRow && previous->uses > (chained ? 1U : 0U)) {
      if (freeScratch.empty()) freeScratch.push_back(rows_++);
      code.instructions.back().out = previous->row = freeScratch.back();
      freeScratch.pop_back();
    }
    const Row a = release(node.a);
    code.instructions.push_back(
        {node.primitive, chained ? kNoRow : a, release(node.b), release(node.c), node.row});
    previous = &node;
  }
  code.rows = rows_;
  return code;
}

}  // namespace neurula::ir
