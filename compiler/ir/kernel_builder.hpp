#pragma once

#include <vector>

#include "compiler/ir/kernel.hpp"

namespace neurula::ir {

/// Builds a kernel as a graph of values, sharing equal subexpressions, and then lays it out in rows.
class KernelBuilder {
 public:
  enum class Value : uint32_t { None = 0 };

  /// `expectedValues` is a hint.
  explicit KernelBuilder(size_t expectedValues);

  /// A row that the caller fills and the kernel only reads. `flushed` promises that no lane is between 0 and
  /// the threshold.
  Value input(bool flushed = true);
  /// A flushed row that the kernel also writes, through `update`.
  Value state();
  Value constant(float value);
  /// A constant with a row of its own, of whose value nothing is assumed.
  Value parameter(float value);
  Value apply(Primitive primitive, Value a, Value b = Value::None, Value c = Value::None);

  /// A value that stays as it is when states are updated.
  Value snapshot(Value value);
  /// Writes `next` into the state's row. Nothing that is built later may read the state, but through a
  /// snapshot.
  void update(Value state, Value next);
  /// The row that holds the value after a run.
  Row expose(Value value);

  KernelCode finish() &&;

 private:
  struct Node {
    enum class Origin : uint8_t { Computed, Input, State, Constant, Parameter };
    Origin origin = Origin::Computed;
    Primitive primitive = Primitive::Copy;
    bool flushed = false;
    Value a = Value::None, b = Value::None, c = Value::None;
    float constant = 0;
    Row row = kNoRow;
    uint32_t uses = 0;
  };

  Node& operator[](Value value) { return nodes_[static_cast<uint32_t>(value)]; }
  Value append(const Node& node);
  Value intern(const Node& node);
  Value* findSlot(const Node& node);
  bool isConstant(Value value, float constant);
  bool staysFlushed(const Node& node);
  void countUses();

  std::vector<Node> nodes_;
  std::vector<Value> interned_;  ///< An open-addressed hash set, at most half full.
  Row rows_ = 0;
};

}  // namespace neurula::ir
