// The C functions of a built library. No exception leaves them.
#include <utility>

#include "standalone/embedded.hpp"

struct NeurulaOrganism {
  NeurulaOrganism(const NeurulaEmbedded& embedded, const neurula::Setup& changes)
      : simulator(embedded, changes),
        organism(neurula::sharedContext(simulator.world()->tissue, neurula::TissueContext::kEndless)) {}

  void reset(uint64_t seed) {
    organism.setCompilation({.observed = neurula::ir::Observed::Behaviour});
    organism.startLife(simulator.executable().program(), simulator.executable().kernel(),
                       simulator.world()->growthSeed(seed));
    stepsLeft = neurula::kMaxSteps;
  }

  neurula::EmbeddedSimulator simulator;
  neurula::Organism organism;
  uint64_t stepsLeft = 0;
};

namespace {

std::string& lastError() {
  thread_local std::string message;
  return message;
}

template <class Action>
int guarded(Action action) {
  try {
    action();
    return 0;
  } catch (const neurula::Error& error) {
    lastError() = error.message();
  } catch (const std::exception& error) {
    lastError() = error.what();
  }
  return -1;
}

bool isLevel(float value) { return value >= 0 && value <= 1; }

}  // namespace

NeurulaOrganism* neurula_create(const NeurulaEmbedded* embedded, uint64_t seed, const char* const* settings) {
  std::unique_ptr<NeurulaOrganism> created;
  const int status = guarded([&] {
    neurula::Setup changes;
    for (; settings != nullptr && *settings != nullptr; ++settings)
      changes.settings.push_back(neurula::Assignment::parse(*settings));
    created = std::make_unique<NeurulaOrganism>(*embedded, changes);
    created->reset(seed);
  });
  return status == 0 ? created.release() : nullptr;
}

void neurula_destroy(NeurulaOrganism* organism) { delete organism; }

int neurula_reset(NeurulaOrganism* organism, uint64_t seed) {
  return guarded([&] { organism->reset(seed); });
}

int neurula_step(NeurulaOrganism* organism, const float* inputs, float reward, float* outputs) {
  return guarded([&] {
    const std::span sensed(inputs, organism->simulator.world()->tissue.sensors);
    if (!std::ranges::all_of(sensed, isLevel) || !isLevel(reward))
      throw neurula::Error("inputs and the reward must be from 0 to 1");
    if (organism->stepsLeft == 0) throw neurula::Error("this life is over; reset the organism");
    const uint64_t left = std::exchange(organism->stepsLeft, 0);  // A step that fails ends the life.
    organism->organism.step(sensed, reward);
    organism->stepsLeft = left - 1;
    std::ranges::copy(organism->organism.outputs(), outputs);
  });
}

uint64_t neurula_neurons(const NeurulaOrganism* organism) { return organism->organism.neurons(); }
uint64_t neurula_synapses(const NeurulaOrganism* organism) { return organism->organism.synapses(); }
const char* neurula_error() { return lastError().c_str(); }
