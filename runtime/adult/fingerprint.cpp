#include "runtime/adult/fingerprint.hpp"

#include <bit>
#include <utility>

namespace neurula::adult {
namespace {

/// Numbers the nodes in the order in which a walk back from the outputs meets them, and writes each one's
/// definition in that order.
class FingerprintWriter {
 public:
  explicit FingerprintWriter(const Circuit& circuit)
      : circuit_(circuit), numbers_(circuit.nodes.size(), kUnseen), states_(circuit.nodes.size()) {
    for (const Circuit::State& state : circuit.states) states_[state.now.node] = &state;
    met_.reserve(circuit.nodes.size());
    words_.reserve(kWordsForNode * circuit.nodes.size());
  }

  std::vector<uint32_t> write() && {
    for (const Value input : circuit_.inputs) refer(input);
    for (const Value output : circuit_.outputs) refer(output);
    words_.push_back(circuit_.fields.size());
    for (const Circuit::Field& field : circuit_.fields) define(field);
    for (size_t done = 0; done < met_.size();) define(met_[done++]);
    return std::move(words_);
  }

 private:
  static constexpr uint32_t kUnseen = Value::kConstant;
  static constexpr size_t kWordsForNode = 6;
  /// These stand where another node has its primitive.
  static constexpr uint32_t kState = 0x100, kInputOrReading = 0x101;

  void refer(Value value) {
    if (value.isConstant()) {
      words_.push_back(Value::kConstant);
      return words_.push_back(std::bit_cast<uint32_t>(value.constant));
    }
    if (numbers_[value.node] == kUnseen) {
      numbers_[value.node] = met_.size();
      met_.push_back(value.node);
    }
    words_.push_back(numbers_[value.node]);
  }

  void define(const Circuit::Field& field) {
    for (const float level : field.initial) words_.push_back(std::bit_cast<uint32_t>(level));
    for (const std::vector<Circuit::Tap>* taps : {&field.readings, &field.deposits}) {
      words_.push_back(taps->size());
      for (const auto& [site, value] : *taps) {
        words_.push_back(site);
        refer(value);
      }
    }
  }

  void define(uint32_t index) {
    const Node& node = circuit_.nodes[index];
    if (const Circuit::State* state = states_[index]) {
      words_.push_back(kState);
      words_.push_back(std::bit_cast<uint32_t>(state->variable.initial));
      refer(state->next);
    } else if (node.isGiven) {
      words_.push_back(kInputOrReading);
    } else {
      words_.push_back(static_cast<uint32_t>(node.primitive));
      refer(node.a);
      if (arity(node.primitive) >= 2) refer(node.b);
      if (arity(node.primitive) >= 3) refer(node.c);
    }
  }

  const Circuit& circuit_;
  std::vector<uint32_t> numbers_;              ///< By node.
  std::vector<const Circuit::State*> states_;  ///< By node: the state whose present value it is, or null.
  std::vector<uint32_t> met_;
  std::vector<uint32_t> words_;
};

}  // namespace

std::vector<uint32_t> fingerprint(const Circuit& circuit) { return FingerprintWriter(circuit).write(); }

}  // namespace neurula::adult
