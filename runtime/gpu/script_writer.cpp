#include "runtime/gpu/script_writer.hpp"

#include "runtime/gpu/kernel/launch.hpp"

namespace neurula::gpu {
namespace {

const OpenLoopTask* openLoopOf(const LatticeWorld& world) {
  return dynamic_cast<const OpenLoopTask*>(world.task.get());
}

class ScriptWriter final : public Agent {
 public:
  ScriptWriter(const LatticeWorld& world, Words& words)
      : Agent(world.task.get(), world.steps, world.tissue.sensors), world_(world), words_(words) {}

  void write(uint64_t seed) && {
    for (const float tolerance : world_.goal.tolerances) append(words_, tolerance);
    if (const OpenLoopTask* task = openLoopOf(world_)) task->present(*this, seed);
    outlastTask();
    append(words_, Segment{});
  }

 private:
  void advance(const Stimulus& stimulus, uint64_t steps) override {
    const bool isScored = !stimulus.expected.empty();
    append(words_, Segment{static_cast<uint32_t>(steps),
                           isScored ? stimulus.situation : Segment::kUnscoredSituation});
    for (const float input : stimulus.inputs) append(words_, input);
    for (uint32_t actuator = 0; actuator < world_.tissue.actuators; ++actuator)
      append(words_, isScored ? stimulus.expected[actuator] : kUnscored);
  }

  const LatticeWorld& world_;
  Words& words_;
};

}  // namespace

bool hasScript(const LatticeWorld& world) { return !world.task || openLoopOf(world) != nullptr; }

bool scriptDependsOnSeed(const LatticeWorld& world) {
  return world.task && openLoopOf(world)->dependsOnSeed();
}

void writeScript(const LatticeWorld& world, uint64_t seed, Words& words) {
  ScriptWriter(world, words).write(seed);
}

}  // namespace neurula::gpu
