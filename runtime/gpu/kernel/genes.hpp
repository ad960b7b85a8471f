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
NEURULA_KERNEL void turnRowsIntoOffsets(const OrganismView& view) {
  const uint32_t bytesInRow = view.capacity * sizeof(float);
  Team::each(view.shape.instructions, [&](uint32_t index) {
    Instruction& instruction = view[view.layout.instructions][index];
    instruction.a *= bytesInRow;
    instruction.b *= bytesInRow;
    instruction.out *= bytesInRow;
  });
}

/// Runs the genes' kernel, and returns whether the neuron's state changed.
NEURULA_KERNEL bool interpret(const OrganismView& view, uint32_t neuron) {
  Interpretation run{view.machine(), reinterpret_cast<std::byte*>(&view.row(0, neuron)),
                     view[view.layout.instructions]};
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
NEURULA_KERNEL bool readLevels(const OrganismView& view, uint32_t neuron, uint32_t home) {
  bool changed = false;
  NEURULA_ROLLED
  for (uint32_t index = 0; index < view.shape.readings; ++index) {
    const FieldRow reading = view[view.layout.readings][index];
    const Field field = view[view.layout.fieldStates][reading.field];
    const float level = levelAt(view, field, home, view.rngKey.step);
    changed |= replace(view.row(reading.row, neuron), reading.presenceOnly != 0 && level > 0 ? 1 : level);
  }
  NEURULA_ROLLED
  for (uint32_t index = 0; index < view.shape.channels; ++index) {
    const Channel channel = view[view.layout.channels][index];
    if (channel.level == kNone) continue;
    const float level = view.machine().flush(received(view, neuron, sendersOn(view, index), channel.slot));
    changed |= replace(view.row(channel.level, neuron), level);
  }
  NEURULA_ROLLED
  for (uint32_t index = 0; index < view.shape.receptors; ++index) {
    const Receptor receptor = view[view.layout.receptors][index];
    changed |= replace(view.row(receptor.row, neuron), receivedFromType(view, neuron, receptor.cellType));
  }
  return changed;
}

/// The kernel's results stay in their rows, so it runs only where something that it reads has changed.
NEURULA_KERNEL void express(const OrganismView& view, uint32_t neuron, uint32_t home) {
  uint8_t& isStale = view[view.layout.isStale][neuron];
  if (readLevels(view, neuron, home) || isStale != 0) isStale = interpret(view, neuron) ? 1 : 0;
  learn(view, neuron);
  NEURULA_ROLLED
  for (uint32_t index = 0; index < view.shape.products; ++index) {
    const FieldRow product = view[view.layout.products][index];
    deposit(view, view[view.layout.fieldStates][product.field], home, view.row(product.row, neuron));
  }
}

}  // namespace neurula::gpu
