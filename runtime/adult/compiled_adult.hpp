#pragma once

#include <optional>

#include "runtime/adult/adult_lanes.hpp"
#include "runtime/adult/single_adult.hpp"

namespace neurula::adult {

/// The inputs of many steps, as stretches in which they stay the same.
struct InputScript {
  std::vector<uint32_t> ends;  ///< By stretch: how many steps it and those before it have.
  std::vector<float> inputs;   ///< By stretch, and then by sensor.

  uint32_t steps() const { return ends.empty() ? 0 : ends.back(); }
};

/// Lives the rest of one life as a circuit.
///
/// Where the inputs are known beforehand it lives different parts of the life at once. Each lane starts its
/// part from a guess of the circuit's memory, some steps early. Most circuits forget, so by the end of that
/// overlap the lane has the very bits with which the part before ends. Where it has not, its part is lived
/// again from the true memory. The outputs are therefore always those of stepping in order.
class CompiledAdult {
 public:
  CompiledAdult(Circuit circuit, const Backend& backend);

  const Circuit& circuit() const { return circuit_; }
  const SingleAdult& state() const { return single_; }

  std::span<const float> step(std::span<const float> inputs, float reward) {
    single_.step(inputs, reward, outputs_.data());
    return outputs_;
  }

  /// Takes all the steps of a script, and writes the outputs by step and then by actuator. The circuit must
  /// not read the reward.
  void follow(const InputScript& script, std::span<float> outputs);

 private:
  struct Round;

  void stepInOrder(const InputScript& script, Interval steps, float* outputs);
  /// Returns the memory that each lane had at the end of the overlap.
  std::vector<Memory> stepInLanes(const InputScript& script, const Round& round, float* outputs);
  /// Returns how many parts had to be lived again.
  uint32_t liveRound(const InputScript& script, const Round& round, float* outputs);

  Circuit circuit_;
  CircuitKernel kernel_;
  SingleAdult single_;
  std::vector<float> outputs_;
  std::optional<AdultLanes> lanes_;
  uint32_t overlap_;
  bool overlapSuffices_;  ///< Whether nearly every guess of the latest round came right.
};

}  // namespace neurula::adult
