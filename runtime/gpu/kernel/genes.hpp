// A neuron's step: it takes in its surroundings, evaluates its genes, and acts on them.
#pragma once

#include "runtime/gpu/kernel/fields.hpp"
#include "runtime/gpu/kernel/synapses.hpp"

namespace neurula::gpu {

/// Returns whether that changed the place.
NEURULA_KERNEL bool replace(float& place, float value) {
  const bool changes = place != value;
  place = value;
  return changes;
}

/// A neuron's way through the genes' kernel.
struct Interpretation {
  Machine machine;
  std::byte* firstRow;
  const Instruction* next;
  float value = 0;
  bool stateChanged = false;

  NEURULA_KERNEL float& at(uint32_t offset) const { return *reinterpret_cast<float*>(firstRow + offset); }

  template <ir::Primitive primitive, bool loads, Store store>
  NEURULA_KERNEL void execute(const Instruction& instruction) {
    constexpr int kArity = arity(primitive);
    if constexpr (loads) value = at(instruction.a);
    value = ir::apply(machine, primitive, value, kArity >= 2 ? at(instruction.b) : value,
                      kArity >= 3 ? at(next++->a) : value);
    if constexpr (store == Store::InRow) at(instruction.out) = value;
    if constexpr (store == Store::InState) stateChanged |= replace(at(instruction.out), value);
  }
};

template <class Team>
NEURULA_KERNEL void turnRowsIntoOffsets(const Body& body) {
  const uint32_t bytesInRow = body.capacity * sizeof(float);
  Team::each(body.shape.instructions, [&](uint32_t index) {
    Instruction& instruction = body[body.layout.instructions][index];
    instruction.a *= bytesInRow;
    instruction.b *= bytesInRow;
    instruction.out *= bytesInRow;
  });
}

/// Runs the genes' kernel, and returns whether the neuron's state changed.
NEURULA_KERNEL bool interpret(const Body& body, uint32_t neuron) {
  Interpretation run{body.machine(), reinterpret_cast<std::byte*>(&body.row(0, neuron)),
                     body[body.layout.instructions]};
  while (true) {
    const Instruction instruction = *run.next++;
    switch (instruction.form) {
#define NEURULA_FORM(Name, loads, store)                                \
  case formOf(ir::Primitive::Name, loads, Store::store):                \
    run.execute<ir::Primitive::Name, loads, Store::store>(instruction); \
    break;
#define NEURULA_STORES(Name, loads) \
  NEURULA_FORM(Name, loads, Nowhere) NEURULA_FORM(Name, loads, InRow) NEURULA_FORM(Name, loads, InState)
#define NEURULA_FORMS(Name) NEURULA_STORES(Name, false) NEURULA_STORES(Name, true)
      NEURULA_FOR_EACH_PRIMITIVE(NEURULA_FORMS)
#undef NEURULA_FORMS
#undef NEURULA_STORES
#undef NEURULA_FORM
      case kEndForm: return run.stateChanged;
      default: __builtin_unreachable();
    }
  }
}

/// Brings a neuron's rows of levels up to date, and returns whether any changed.
NEURULA_KERNEL bool perceive(const Body& body, uint32_t neuron, uint32_t home) {
  bool changed = false;
  NEURULA_ROLLED
  for (uint32_t index = 0; index < body.shape.readings; ++index) {
    const Contact reading = body[body.layout.readings][index];
    const Field field = body[body.layout.fieldStates][reading.field];
    const float level = levelAt(body, field, home, body.rngKey.step);
    changed |= replace(body.row(reading.row, neuron), reading.presenceOnly != 0 && level > 0 ? 1 : level);
  }
  NEURULA_ROLLED
  for (uint32_t index = 0; index < body.shape.channels; ++index) {
    const Channel channel = body[body.layout.channels][index];
    if (channel.level == kNone) continue;
    const float level = body.machine().flush(received(body, neuron, sendersOn(body, index), channel.slot));
    changed |= replace(body.row(channel.level, neuron), level);
  }
  NEURULA_ROLLED
  for (uint32_t index = 0; index < body.shape.receptors; ++index) {
    const Receptor receptor = body[body.layout.receptors][index];
    changed |= replace(body.row(receptor.row, neuron), receivedFromType(body, neuron, receptor.cellType));
  }
  return changed;
}

/// The kernel's results stay in their rows, so it runs only where something that it reads has changed.
NEURULA_KERNEL void express(const Body& body, uint32_t neuron, uint32_t home) {
  uint8_t& isStale = body[body.layout.isStale][neuron];
  if (perceive(body, neuron, home) || isStale != 0) isStale = interpret(body, neuron) ? 1 : 0;
  learn(body, neuron);
  NEURULA_ROLLED
  for (uint32_t index = 0; index < body.shape.products; ++index) {
    const Contact product = body[body.layout.products][index];
    deposit(body, body[body.layout.fieldStates][product.field], home, body.row(product.row, neuron));
  }
}

}  // namespace neurula::gpu
