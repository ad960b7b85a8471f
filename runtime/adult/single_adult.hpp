#pragma once

#include "runtime/adult/circuit_kernel.hpp"
#include "runtime/simd/kernel_rows.hpp"

namespace neurula::adult {

/// Runs one copy of a circuit, a step at a time. It skips what has come to rest: a field, or the whole step.
class SingleAdult {
 public:
  /// It starts with the initial memory. `kernel` must outlive it.
  explicit SingleAdult(const CircuitKernel& kernel);

  /// `outputs` must be the same array in each call, since a step that changes nothing leaves it as it is.
  void step(std::span<const float> inputs, float reward, float* outputs);

  Memory memory() const;
  void setMemory(const Memory& memory);
  float state(size_t index) const { return states_[index]; }
  /// By site.
  const float* levels(size_t field) const { return arrays_[2 * field]; }

 private:
  float* supply(size_t field) { return arrays_[2 * field + 1]; }
  /// Each returns whether anything changed.
  bool setInput(ir::Row row, float value);
  bool takeStates();
  bool stepField(size_t field);

  const CircuitKernel& kernel_;
  const Medium& medium_;
  KernelRows rows_;
  std::vector<float> states_;
  LaneTable<float> arrays_;          ///< Each field's levels and supply, and then scratch space.
  std::vector<Interval> unsettled_;  ///< By field: the sites whose levels can change in the next step.
  bool isAtRest_ = false;
};

}  // namespace neurula::adult
