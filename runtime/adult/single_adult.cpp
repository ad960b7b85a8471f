#include "runtime/adult/single_adult.hpp"

#include <utility>

#include "support/assert.hpp"

namespace neurula::adult {

SingleAdult::SingleAdult(const CircuitKernel& kernel) : kernel_(kernel), medium_(kernel.backend.medium) {
  rows_.reset(kernel.code, 1, Paging::Reused);
  if (!kernel.fields.empty()) arrays_.reshape(2 * kernel.fields.size() + 1, medium_.grid().extent());
  setMemory(kernel.initialMemory);
}

void SingleAdult::setMemory(const Memory& memory) {
  const uint32_t extent = medium_.grid().extent();
  NEURULA_ASSERT(memory.size() == kernel_.states.size() + kernel_.fields.size() * extent);
  states_.assign(memory.begin(), memory.begin() + std::ssize(kernel_.states));
  for (size_t index = 0; index < states_.size(); ++index) *rows_[kernel_.states[index]] = states_[index];
  for (size_t field = 0; field < kernel_.fields.size(); ++field) {
    std::copy_n(&memory[states_.size() + field * extent], extent, arrays_[2 * field]);
    for (const auto& [site, row] : kernel_.fields[field].readings) setInput(row, levels(field)[site]);
  }
  unsettled_.assign(kernel_.fields.size(), medium_.grid().interior());
  isAtRest_ = false;
}

Memory SingleAdult::memory() const {
  Memory memory = states_;
  for (size_t field = 0; field < kernel_.fields.size(); ++field)
    memory.insert(memory.end(), levels(field), levels(field) + medium_.grid().extent());
  return memory;
}

inline bool SingleAdult::setInput(ir::Row row, float value) {
  return std::exchange(*rows_[row], value + 0.0F) != value;  // -0 becomes 0.
}

inline bool SingleAdult::takeStates() {
  bool changed = false;
  for (size_t index = 0; index < states_.size(); ++index) {
    const float value = *rows_[kernel_.states[index]];
    changed |= std::exchange(states_[index], value) != value;
  }
  return changed;
}

inline bool SingleAdult::stepField(size_t field) {
  const Grid& grid = medium_.grid();
  Interval& unsettled = unsettled_[field];
  for (const auto& [site, row] : kernel_.fields[field].deposits) {
    if (supply(field)[site] == *rows_[row]) continue;
    supply(field)[site] = *rows_[row];
    unsettled.include(grid.around({static_cast<uint32_t>(site), static_cast<uint32_t>(site + 1)}));
  }
  if (unsettled.empty()) return false;
  float* scratch = arrays_[2 * kernel_.fields.size()];
  unsettled = grid.around(medium_.diffuse(arrays_[2 * field], supply(field), scratch, unsettled));
  for (const auto& [site, row] : kernel_.fields[field].readings) setInput(row, levels(field)[site]);
  return true;
}

void SingleAdult::step(std::span<const float> inputs, float reward, float* outputs) {
  NEURULA_ASSERT(inputs.size() + 1 == kernel_.inputs.size());
  bool changed = setInput(kernel_.inputs.back(), reward);
  for (size_t sensor = 0; sensor < inputs.size(); ++sensor)
    changed |= setInput(kernel_.inputs[sensor], inputs[sensor]);
  if (isAtRest_ && !changed) return;

  kernel_.kernel->run(rows_.table(), 1, medium_.threshold());
  for (const ir::Row row : kernel_.outputs) *outputs++ = *rows_[row];
  changed = takeStates();
  for (size_t field = 0; field < kernel_.fields.size(); ++field) changed |= stepField(field);
  isAtRest_ = !changed;
}

}  // namespace neurula::adult
