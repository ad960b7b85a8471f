// A lowered genome in the form that the GPU's kernel reads: a `Shape`, and then its lists, with no pointers.
#pragma once

#include <cstdint>

#include "compiler/ir/primitives.hpp"

namespace neurula::gpu {

/// In place of a row, a field or a slot.
inline constexpr uint16_t kNone = 0xFFFF;
/// A neuron has one word to say which kinds of cone it can still grow.
inline constexpr uint32_t kMostConeKinds = 32;

enum class Store : uint8_t { Nowhere, InRow, InState };

/// One number for all that varies between instructions, so that decoding one takes a single jump.
constexpr uint32_t formOf(ir::Primitive primitive, bool loads, Store store) {
  return 1 + 6 * static_cast<uint32_t>(primitive) + (loads ? 3 : 0) + static_cast<uint32_t>(store);
}
inline constexpr uint32_t kEndForm = 0;

/// As `ir::Instruction`, in the size of one load. A third operand is the `a` of an extra instruction that
/// follows. An organism turns the rows into offsets in bytes.
struct alignas(16) Instruction {
  uint32_t form = kEndForm;
  uint32_t a = 0, b = 0, out = 0;
};

struct Constant {
  uint32_t row;
  float value;
};

struct FieldSource {
  uint16_t founder;  ///< The sensor, actuator or reward sensor that emits it.
  uint16_t isProtein;
};

/// A field's level that genes read, or the amount of it that they make.
struct alignas(8) FieldRow {
  uint16_t field, row;
  uint32_t presenceOnly;
};

enum class Fertility : uint8_t { None, InFirstStep, Lasting };

struct NeuronType {
  uint16_t membership, field;
  uint16_t bornLate;
  Fertility fertility;
  uint32_t coneKinds;  ///< A bit for each that it can express.
};

/// A transmitter that genes read, or whose weights they change.
struct alignas(16) Channel {
  float number;
  uint16_t level, change, relax;
  uint16_t slot;  ///< Among the channels whose weights change.
};

struct Receptor {
  uint16_t row;
  uint16_t cellType;  ///< As in `Layout::cellTypes`, or `kNone` where the tissue has no such cell.
};

/// All occurrences of one command that acts by chance, with one substrate.
struct alignas(16) Chance {
  uint32_t tag;
  uint32_t firstOccurrence, endOccurrence;
  uint16_t target;  ///< A type or a field.
  uint16_t isDendrite;
};

/// Expands `X(Type, name)` for each of a device program's lists, in their request.
// clang-format off
#define NEURULA_FOR_EACH_LIST(X) \
  X(Instruction, instructions) X(Constant, constants) X(FieldSource, fields) X(FieldRow, readings) \
  X(FieldRow, products) X(NeuronType, types) X(Channel, channels) X(Chance, births) X(Chance, cones) \
  X(uint32_t, occurrences) X(Receptor, receptors)
// clang-format on

/// The length of each list, and what else decides how much memory an organism takes.
struct Shape {
#define NEURULA_LENGTH(Type, name) uint32_t name = 0;
  NEURULA_FOR_EACH_LIST(NEURULA_LENGTH)
#undef NEURULA_LENGTH
  uint32_t rows = 0;
  uint32_t ownFields = 0;  ///< The most that can need arrays of their own.
  uint32_t plasticChannels = 0;
};

}  // namespace neurula::gpu
