#include "runtime/gpu/script_writer.hpp"

#include "runtime/gpu/kernel/launch.hpp"

namespace neurula::gpu {
namespace {

const OpenLoopTask* openLoopOf(const World& world) {
  return dynamic_cast<const OpenLoopTask*>(world.task.get());
}

class ScriptWriter final : public Subject {
 public:
  ScriptWriter(const World& world, Words& words) : Subject(world), world_(world), words_(words) {}

  void write(uint64_t seed) && {
    if (const OpenLoopTask* task = openLoopOf(world_)) task->present(*this, seed);
    outlastTask();
    append(words_, Segment{});
  }

 private:
  void undergo(const Stimulus& stimulus, uint64_t steps) override {
    const bool isScored = !stimulus.expected.empty();
    append(words_, Segment{static_cast<uint32_t>(steps),
                           isScored ? stimulus.situation : Segment::kUnscoredSituation});
    for (const float input : stimulus.inputs) append(words_, input);
    for (uint32_t actuator = 0; actuator < world_.tissue.actuators; ++actuator)
      append(words_, isScored ? stimulus.expected[actuator] : kUnscored);
  }

  const World& world_;
  Words& words_;
};

}  // namespace

bool hasScript(const World& world) { return !world.task || openLoopOf(world) != nullptr; }

bool scriptDependsOnSeed(const World& world) { return world.task && openLoopOf(world)->dependsOnSeed(); }

void writeScript(const World& world, uint64_t seed, Words& words) { ScriptWriter(world, words).write(seed); }

}  // namespace neurula::gpu
