// The kernel's code is written for a *team*: the threads that live one organism, mostly one for each cell.
// All of them run everything outside the team's calls, and each call ends when every thread has done its
// part.
//
//   Team::each(n, work)     calls work(i) for every i below n, in no order
//   Team::any(n, test)      the same, and returns whether a test was true
//   Team::once(work)        calls work() on one thread
//   Team::vote(set, i, in)  from `each` or `any` over whole words: puts i in a set of bits, or takes it out
//   Team::insert(word, bit) sets a bit atomically, and returns whether it was clear
//   Team::increment(count)  atomically
//   Team::capacity(layout)  the layout's capacity
//
// It is plain C++ otherwise, so the tests run it on a team of one where there is no GPU.
#pragma once

#include <bit>

#include "compiler/ir/program.hpp"
#include "runtime/gpu/kernel/launch.hpp"
#include "runtime/tissue/rng_key.hpp"

// NEURULA_ROLLED marks a loop that has so few turns that unrolling it costs more than it saves.
#ifdef __CUDACC__
#define NEURULA_KERNEL __device__ __forceinline__
#define NEURULA_ROLLED _Pragma("unroll 1")
#else
#define NEURULA_KERNEL inline
#define NEURULA_ROLLED
#endif

namespace neurula::gpu {

/// The machine for `ir::apply` and the rules. No value is ever NaN, and `fmin` is one instruction on a GPU.
struct Machine : ir::ScalarMachine {
  NEURULA_PORTABLE static float min(float a, float b) { return std::fmin(a, b); }
  NEURULA_PORTABLE static float max(float a, float b) { return std::fmax(a, b); }
};

NEURULA_KERNEL uint32_t lowestBit(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(word) - 1;
#else
  return std::countr_zero(word);
#endif
}

constexpr uint32_t bitOf(uint32_t cell) { return 1U << cell % kWordBits; }

/// One thread's view of an organism. Every thread of the team has the same values in it.
struct OrganismView {
  const TissueData& tissue;
  const Layout& layout;
  std::byte* arena;
  float* weights;
  uint32_t capacity;  ///< The layout's, and a constant where the team's size fixes it.
  Shape shape;
  RngKey rngKey;
  // Copies of the counters:
  uint32_t cells = 0;
  uint32_t ownFields = 0;
  uint32_t earlyBirthsEnd = 0;

  template <class T>
  NEURULA_KERNEL T* operator[](ArrayOffset<T> place) const {
    return reinterpret_cast<T*>(arena + place.offset);
  }

  NEURULA_KERNEL Counters& counters() const { return *(*this)[layout.counters]; }
  NEURULA_KERNEL float& row(uint32_t index, uint32_t cell) const {
    return (*this)[layout.rows][index * capacity + cell];
  }
  NEURULA_KERNEL float& activation(uint32_t cell) const { return row(ir::Program::kActivationRow, cell); }
  NEURULA_KERNEL Machine machine() const { return {{tissue.threshold}}; }

  NEURULA_KERNEL CellRoles roles() const {
    return {CellId(tissue.sensors), CellId(tissue.sensors + tissue.actuators), CellId(tissue.periphery)};
  }
  NEURULA_KERNEL bool isNeuron(uint32_t cell) const { return roles().isNeuron(CellId(cell)); }
  NEURULA_KERNEL bool isActuator(uint32_t cell) const { return roles().isActuator(CellId(cell)); }
  NEURULA_KERNEL uint32_t words() const { return capacity == kWordBits ? 1 : wordsFor(cells); }

  /// Calls `onFired(occurrence)` for each occurrence of a command that fires in a neuron, until that returns
  /// true, and returns whether it did. A sure occurrence needs no draw.
  template <class Visitor>
  NEURULA_KERNEL bool roll(const Chance& chance, uint32_t neuron, Visitor onFired) const {
    uint32_t occurrence = 0;
    NEURULA_ROLLED
    for (uint32_t i = chance.firstOccurrence; i < chance.endOccurrence; ++i) {
      const float c = row((*this)[layout.occurrences][i], neuron);
      if (c == 0) continue;
      if ((c == 1 || toUnit(rngKey.roll(neuron, chance.tag, occurrence)[0]) < c) && onFired(occurrence))
        return true;
      ++occurrence;
    }
    return false;
  }

  NEURULA_KERNEL bool fires(const Chance& chance, uint32_t neuron) const {
    return roll(chance, neuron, [](uint32_t /*occurrence*/) { return true; });
  }
};

}  // namespace neurula::gpu
