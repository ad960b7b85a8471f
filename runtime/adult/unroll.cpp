#include "runtime/adult/unroll.hpp"

#include <algorithm>
#include <utility>

#include "runtime/adult/folding.hpp"

namespace neurula::adult {
namespace {

/// Folds one step of a circuit after another into the same table of nodes.
class Unroller {
 public:
  Unroller(const Circuit& circuit, float threshold, FirstActivations first)
      : circuit_(circuit),
        machine_(table_, threshold),
        values_(circuit.nodes.size()),
        changedIn_(circuit.nodes.size()),
        inputs_(circuit.inputs.size()) {
    for (size_t sensor = 0; sensor + 1 < circuit.inputs.size(); ++sensor)
      if (const Value input = circuit.inputs[sensor]; !input.isConstant())
        inputs_[sensor] = values_[input.node] = table_.addGiven({});
    for (const Circuit::State& state : circuit.states) {
      const bool isUnknown =
          first == FirstActivations::Any && state.variable.kind == Variable::Kind::Activation;
      states_.push_back(isUnknown ? table_.addGiven({0, 1, true}) : Value::of(state.variable.initial));
    }
  }

  size_t nodes() const { return table_.nodes().size(); }

  /// Returns false where every state stays the same node, so that all the later steps would be the same too.
  bool step() {
    for (size_t index = 0; index < states_.size(); ++index)
      set(circuit_.states[index].now.node, states_[index]);
    for (size_t index = 0; index < values_.size(); ++index) {
      const auto& [isGiven, primitive, a, b, c] = circuit_.nodes[index];
      if (!isGiven && (step_ == 0 || hasChanged(a) || hasChanged(b) || hasChanged(c)))
        set(index, machine_.apply(primitive, valueOf(a), valueOf(b), valueOf(c)));
    }
    ++step_;
    bool anyChanged = false;
    for (size_t index = 0; index < states_.size(); ++index) {
      const Value next = valueOf(circuit_.states[index].next);
      anyChanged |= std::exchange(states_[index], next) != next;
    }
    return anyChanged;
  }

  Circuit finish() && {
    Circuit unrolled{table_.nodes(), std::move(inputs_)};
    for (const Value output : circuit_.outputs) unrolled.outputs.push_back(valueOf(output));
    prune(unrolled, false);
    return unrolled;
  }

 private:
  Value valueOf(Value value) const { return value.isConstant() ? value : values_[value.node]; }
  bool hasChanged(Value value) const { return !value.isConstant() && changedIn_[value.node] == step_; }
  void set(size_t node, Value value) {
    if (std::exchange(values_[node], value) != value) changedIn_[node] = step_;
  }

  const Circuit& circuit_;
  NodeTable table_;
  FoldingMachine machine_;
  uint32_t step_ = 0;
  // By node of the circuit: what it has become, and the latest step in which that changed.
  std::vector<Value> values_;
  std::vector<uint32_t> changedIn_;
  std::vector<Value> inputs_, states_;
};

bool readsOnlyInputs(const Circuit& circuit) {
  return std::ranges::count_if(circuit.nodes, &Node::isGiven) ==
         std::ranges::count(circuit.inputs, false, &Value::isConstant);
}

}  // namespace

std::optional<Circuit> unroll(const Circuit& circuit, uint32_t steps, float threshold,
                              FirstActivations first) {
  constexpr size_t kMostGrowth = 8;
  if (!circuit.fields.empty()) return std::nullopt;
  Unroller unroller(circuit, threshold, first);
  for (uint32_t taken = 1; unroller.step() && taken < steps; ++taken)
    if (unroller.nodes() > std::min(Circuit::kMostNodes, kMostGrowth * circuit.nodes.size()))
      return std::nullopt;
  Circuit unrolled = std::move(unroller).finish();
  return readsOnlyInputs(unrolled) ? std::optional(std::move(unrolled)) : std::nullopt;
}

}  // namespace neurula::adult
