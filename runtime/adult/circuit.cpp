#include "runtime/adult/circuit.hpp"

namespace neurula::adult {
namespace {

/// Finds what the outputs depend on. A state or a field counts as one more node, which its given nodes depend
/// on, and which depends on its next value or its deposits.
class Liveness {
 public:
  Liveness(const Circuit& circuit, bool keepsState)
      : circuit_(circuit),
        firstState_(circuit.nodes.size()),
        firstField_(firstState_ + circuit.states.size()),
        ownerOfGiven_(circuit.nodes.size(), Value::kConstant),
        isLive_(firstField_ + circuit.fields.size()) {
    for (uint32_t index = 0; index < circuit.states.size(); ++index)
      ownerOfGiven_[circuit.states[index].now.node] = firstState_ + index;
    for (uint32_t index = 0; index < circuit.fields.size(); ++index)
      for (const Circuit::Tap& reading : circuit.fields[index].readings)
        ownerOfGiven_[reading.value.node] = firstField_ + index;

    for (const Value output : circuit.outputs) mark(output.node);
    for (uint32_t item = firstState_; keepsState && item < isLive_.size(); ++item) mark(item);
    while (!pending_.empty()) {
      const uint32_t item = pending_.back();
      pending_.pop_back();
      markDependencies(item);
    }
  }

  bool hasNode(size_t index) const { return isLive_[index] != 0; }
  bool hasState(size_t index) const { return isLive_[firstState_ + index] != 0; }
  bool hasField(size_t index) const { return isLive_[firstField_ + index] != 0; }

 private:
  void mark(uint32_t item) {
    if (item == Value::kConstant || isLive_[item] != 0) return;
    isLive_[item] = 1;
    pending_.push_back(item);
  }

  void markDependencies(uint32_t item) {
    if (item >= firstField_) {
      for (const Circuit::Tap& deposit : circuit_.fields[item - firstField_].deposits)
        mark(deposit.value.node);
    } else if (item >= firstState_) {
      mark(circuit_.states[item - firstState_].now.node);
      mark(circuit_.states[item - firstState_].next.node);
    } else {
      const Node& node = circuit_.nodes[item];
      for (const uint32_t operand : {ownerOfGiven_[item], node.a.node, node.b.node, node.c.node})
        mark(operand);
    }
  }

  const Circuit& circuit_;
  uint32_t firstState_, firstField_;
  std::vector<uint32_t> ownerOfGiven_;
  std::vector<uint8_t> isLive_;
  std::vector<uint32_t> pending_;
};

}  // namespace

void prune(Circuit& circuit, bool keepsState) {
  const Liveness live(circuit, keepsState);
  Circuit kept;
  std::vector<Value> renumbered(circuit.nodes.size());
  const auto moved = [&](Value value) { return value.isConstant() ? value : renumbered[value.node]; };
  for (size_t index = 0; index < circuit.nodes.size(); ++index) {
    if (!live.hasNode(index)) continue;
    const Node& node = circuit.nodes[index];
    renumbered[index] = {static_cast<uint32_t>(kept.nodes.size())};
    kept.nodes.push_back({node.isGiven, node.primitive, moved(node.a), moved(node.b), moved(node.c)});
  }
  for (const Value input : circuit.inputs) kept.inputs.push_back(moved(input));
  for (const Value output : circuit.outputs) kept.outputs.push_back(moved(output));
  for (size_t index = 0; index < circuit.states.size(); ++index)
    if (const Circuit::State& state = circuit.states[index]; live.hasState(index))
      kept.states.push_back({state.variable, state.number, moved(state.now), moved(state.next)});
  for (size_t index = 0; index < circuit.fields.size(); ++index) {
    if (!live.hasField(index)) continue;
    Circuit::Field& field = kept.fields.emplace_back(std::move(circuit.fields[index]));
    for (std::vector<Circuit::Tap>* taps : {&field.readings, &field.deposits}) {
      for (Circuit::Tap& tap : *taps) tap.value = moved(tap.value);
      std::erase_if(*taps, [](const Circuit::Tap& tap) { return tap.value == Value::of(0); });
    }
  }
  circuit = std::move(kept);
}

}  // namespace neurula::adult
