#pragma once

#include "runtime/adult/circuit_kernel.hpp"
#include "runtime/simd/kernel_rows.hpp"

namespace neurula::adult {

/// Runs independent copies of a circuit side by side, one in each lane of its kernel's rows.
class AdultLanes {
 public:
  /// Whether the fields of a block of copies take little enough memory.
  static bool fits(const Circuit& circuit);

  /// Set its memory before the first step. `kernel` must outlive it. It is quicker to make where it is
  /// told that few copies are `needed`.
  explicit AdultLanes(const CircuitKernel& kernel, uint64_t needed = ~uint64_t{0});

  /// How many copies there are: a whole number of blocks.
  uint32_t lanes() const { return lanes_; }

  void setMemory(const Memory& memory);
  void setMemory(uint32_t lane, const Memory& memory);
  Memory memory(uint32_t lane) const;

  /// Each of these is an array by lane. Inputs start at 0, and keep their values from step to step.
  float* input(size_t sensor) const { return rows_[kernel_.inputs[sensor]]; }
  float* reward() const { return rows_[kernel_.inputs.back()]; }
  const float* output(size_t actuator) const { return rows_[kernel_.outputs[actuator]]; }

  /// Takes a step in at least the first `count` lanes, which must not be 0.
  void step(uint32_t count);

 private:
  /// A field's levels by site and then by lane. With fields there is one block of lanes.
  const float* levels(size_t field) const { return levels_[2 * field + current_]; }
  float* levels(size_t field) { return levels_[2 * field + current_]; }

  const CircuitKernel& kernel_;
  const Medium& medium_;
  uint32_t lanes_;
  KernelRows rows_;
  LaneTable<float> levels_;  ///< Two arrays for each field, which diffusion writes in turn.
  uint32_t current_ = 0;
  void (*diffuse_)(const Medium&, const float*, float*, uint32_t);
};

}  // namespace neurula::adult
