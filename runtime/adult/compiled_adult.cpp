#include "runtime/adult/compiled_adult.hpp"

#include <algorithm>

#include "support/assert.hpp"

namespace neurula::adult {
namespace {

// A field takes far longer to forget than a neuron or a protein does.
constexpr uint32_t kFirstOverlap = 16;
constexpr uint32_t kFirstOverlapWithFields = 256;
constexpr uint32_t kLongestOverlap = 4096;

/// The stretch of the script that holds a step.
size_t stretchAt(const InputScript& script, uint32_t step) {
  return std::ranges::upper_bound(script.ends, step) - script.ends.begin();
}

}  // namespace

/// Each lane takes `overlap + part` steps, and starts `part` steps after the lane before it.
struct CompiledAdult::Round {
  uint32_t first, lanes, overlap, part;

  uint32_t startOf(uint32_t lane) const { return first + lane * part; }
  uint32_t endOf(uint32_t lane) const { return startOf(lane) + overlap + part; }
};

CompiledAdult::CompiledAdult(Circuit circuit, const Backend& backend)
    : circuit_(std::move(circuit)),
      kernel_(circuit_, backend),
      single_(kernel_),
      outputs_(circuit_.outputs.size()),
      overlap_(circuit_.fields.empty() ? kFirstOverlap : kFirstOverlapWithFields),
      overlapSuffices_(circuit_.fields.empty()) {}

void CompiledAdult::follow(const InputScript& script, std::span<float> outputs) {
  NEURULA_ASSERT(!circuit_.readsReward() && outputs.size() == script.steps() * outputs_.size());
  // A part is this many overlaps long: few while the guesses may well be wrong, and then many.
  constexpr uint32_t kShortPart = 2, kLongPart = 32;
  uint32_t done = 0;
  while (overlap_ <= kLongestOverlap && AdultLanes::fits(circuit_)) {
    const uint32_t left = script.steps() - done;
    if (left < (ir::kBlockLanes + 1) * overlap_) break;
    if (!lanes_) lanes_.emplace(kernel_);
    const uint32_t lanes =
        std::clamp(roundDownToBlock(left / (kShortPart * overlap_)), ir::kBlockLanes, lanes_->lanes());
    const uint32_t longest = overlap_ + lanes * overlap_ * (overlapSuffices_ ? kLongPart : kShortPart);
    const uint32_t evenShare = left / ((left + longest - 1) / longest);
    const Round round{done, lanes, overlap_, (evenShare - overlap_) / lanes};
    overlapSuffices_ = liveRound(script, round, outputs.data()) <= lanes / 8;
    if (!overlapSuffices_) overlap_ *= 4;
    done = round.endOf(lanes - 1);
  }
  stepInOrder(script, {done, script.steps()}, outputs.data());
}

void CompiledAdult::stepInOrder(const InputScript& script, Interval steps, float* outputs) {
  const size_t sensors = circuit_.inputs.size() - 1;
  size_t stretch = stretchAt(script, steps.begin);
  for (uint32_t now = steps.begin; now < steps.end; ++now) {
    if (now == script.ends[stretch]) ++stretch;
    step(std::span(script.inputs).subspan(stretch * sensors, sensors), 0);
    for (size_t actuator = 0; actuator < outputs_.size(); ++actuator)
      outputs[now * outputs_.size() + actuator] = outputs_[actuator];
  }
}

std::vector<Memory> CompiledAdult::stepInLanes(const InputScript& script, const Round& round,
                                               float* outputs) {
  AdultLanes& lanes = *lanes_;
  const size_t sensors = circuit_.inputs.size() - 1;
  const size_t actuators = outputs_.size();
  lanes.setMemory(single_.memory());
  std::vector<size_t> stretches;  // By lane: the next stretch, and the lane's step in which that begins.
  std::vector<uint32_t> changes(round.lanes);
  for (uint32_t lane = 0; lane < round.lanes; ++lane)
    stretches.push_back(stretchAt(script, round.startOf(lane)));

  std::vector<Memory> afterOverlap;
  for (uint32_t now = 0; now < round.overlap + round.part; ++now) {
    for (uint32_t lane = 0; lane < round.lanes; ++lane) {
      if (changes[lane] != now) continue;
      const size_t stretch = stretches[lane]++;
      for (size_t sensor = 0; sensor < sensors; ++sensor)
        lanes.input(sensor)[lane] = script.inputs[stretch * sensors + sensor] + 0.0F;
      changes[lane] = script.ends[stretch] - round.startOf(lane);
    }
    for (uint32_t lane = 0; now == round.overlap && lane < round.lanes; ++lane)
      afterOverlap.push_back(lanes.memory(lane));
    lanes.step(round.lanes);
    // During the overlap only the first lane, which started from the true memory, has outputs that count.
    const uint32_t counted = now < round.overlap ? 1 : round.lanes;
    for (size_t actuator = 0; actuator < actuators; ++actuator) {
      const float* output = lanes.output(actuator);
      for (uint32_t lane = 0; lane < counted; ++lane)
        outputs[(round.startOf(lane) + now) * actuators + actuator] = output[lane];
    }
  }
  return afterOverlap;
}

uint32_t CompiledAdult::liveRound(const InputScript& script, const Round& round, float* outputs) {
  const std::vector<Memory> afterOverlap = stepInLanes(script, round, outputs);
  uint32_t repeated = 0;
  Memory memory = lanes_->memory(0);
  for (uint32_t lane = 1; lane < round.lanes; ++lane) {
    if (afterOverlap[lane] == memory) {
      memory = lanes_->memory(lane);
      continue;
    }
    single_.setMemory(memory);
    stepInOrder(script, {round.endOf(lane - 1), round.endOf(lane)}, outputs);
    memory = single_.memory();
    ++repeated;
  }
  single_.setMemory(memory);
  return repeated;
}

}  // namespace neurula::adult
