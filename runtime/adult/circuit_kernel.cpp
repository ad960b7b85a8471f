#include "runtime/adult/circuit_kernel.hpp"

#include <algorithm>
#include <tuple>

#include "compiler/ir/kernel_builder.hpp"
#include "runtime/interpreter/interpreter.hpp"

namespace neurula::adult {
namespace {

bool isSameCode(const ir::KernelCode& x, const ir::KernelCode& y) {
  const auto instruction = [](const ir::Instruction& i) {
    return std::tuple(i.primitive, i.a, i.b, i.c, i.out);
  };
  const auto constant = [](const ir::KernelCode::Constant& c) { return std::pair(c.row, c.value); };
  return x.firstScratch == y.firstScratch &&
         std::ranges::equal(x.instructions, y.instructions, {}, instruction, instruction) &&
         std::ranges::equal(x.constants, y.constants, {}, constant, constant);
}

class CircuitLowering {
 public:
  CircuitLowering(const Circuit& circuit, CircuitKernel& result)
      : circuit_(circuit), result_(result), builder_(circuit.nodes.size()), values_(circuit.nodes.size()) {}

  void run() && {
    declareGivenNodes();
    for (size_t index = 0; index < values_.size(); ++index) {
      const auto& [isGiven, primitive, a, b, c] = circuit_.nodes[index];
      if (isGiven) continue;
      const KernelValue first = valueOf(a);
      const KernelValue second = arity(primitive) >= 2 ? valueOf(b) : KernelValue::None;
      values_[index] =
          builder_.apply(primitive, first, second, arity(primitive) >= 3 ? valueOf(c) : KernelValue::None);
    }
    exposeResults();
    updateStates();
    result_.code = std::move(builder_).finish();
  }

 private:
  using KernelValue = ir::KernelBuilder::Value;

  KernelValue valueOf(Value value) {
    return value.isConstant() ? builder_.constant(value.constant) : values_[value.node];
  }
  ir::Row rowOf(Value value) { return builder_.expose(builder_.snapshot(valueOf(value))); }

  ir::Row declare(Value given, KernelValue value) {
    if (!given.isConstant()) values_[given.node] = value;
    return builder_.expose(value);
  }

  void declareGivenNodes() {
    for (const Value input : circuit_.inputs) result_.inputs.push_back(declare(input, builder_.input(false)));
    for (const Circuit::State& state : circuit_.states)
      result_.states.push_back(declare(state.now, builder_.state()));
    for (const Circuit::Field& field : circuit_.fields) {
      CircuitKernel::Field& rows = result_.fields.emplace_back();
      for (const auto& [site, value] : field.readings)
        rows.readings.push_back({site, declare(value, builder_.input())});
    }
  }

  void exposeResults() {
    for (const Value output : circuit_.outputs) result_.outputs.push_back(rowOf(output));
    for (size_t index = 0; index < circuit_.fields.size(); ++index)
      for (const auto& [site, value] : circuit_.fields[index].deposits)
        result_.fields[index].deposits.push_back({site, rowOf(value)});
  }

  // One state's next value can be another's present one, so all are taken before any is written.
  void updateStates() {
    std::vector<KernelValue> next;
    for (const Circuit::State& state : circuit_.states)
      next.push_back(builder_.snapshot(valueOf(state.next)));
    for (size_t index = 0; index < next.size(); ++index)
      builder_.update(valueOf(circuit_.states[index].now), next[index]);
  }

  const Circuit& circuit_;
  CircuitKernel& result_;
  ir::KernelBuilder builder_;
  std::vector<KernelValue> values_;  ///< By node.
};

}  // namespace

std::shared_ptr<const ir::Kernel> KernelCache::kernelFor(const ir::KernelCode& code) const {
  constexpr size_t kMostEntries = 16;
  {
    const std::scoped_lock lock(mutex_);
    for (const std::shared_ptr<const Entry>& entry : entries_)
      if (isSameCode(entry->code, code)) return {entry, entry->kernel.get()};
  }
  const auto entry = std::make_shared<Entry>(code);
  entry->kernel = factory_(entry->code);
  const std::scoped_lock lock(mutex_);
  if (entries_.size() == kMostEntries) entries_.pop_front();
  entries_.push_back(entry);
  return {entry, entry->kernel.get()};
}

CircuitKernel::CircuitKernel(const Circuit& circuit, const Backend& runner) : backend(runner) {
  for (const Circuit::State& state : circuit.states) initialMemory.push_back(state.variable.initial);
  for (const Circuit::Field& field : circuit.fields)
    initialMemory.insert(initialMemory.end(), field.initial.begin(), field.initial.end());
  CircuitLowering(circuit, *this).run();
  kernel = backend.cache == nullptr ? std::make_shared<Interpreter>(code, backend.level)
                                    : backend.cache->kernelFor(code);
}

}  // namespace neurula::adult
