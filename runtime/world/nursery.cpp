#include "runtime/world/nursery.hpp"

#include "runtime/interpreter/interpreter.hpp"

namespace neurula {

std::unique_ptr<ir::Kernel> Engine::kernelForFewSteps(const ir::KernelCode& code) const {
  return std::make_unique<Interpreter>(code, ir::hostSimdLevel());
}

Nursery::Nursery(const Venue& venue, const Engine* engine)
    : world_(venue.world),
      organism_(venue.habitat),
      accelerator_(engine ? engine->acceleratorFor(venue) : nullptr) {}

void Nursery::liveAll(std::span<LifeOrder> batch) {
  if (accelerator_) accelerator_->liveWhatFits(batch);
  liveHere(batch);
}

void Nursery::liveHere(std::span<LifeOrder> batch) {
  for (LifeOrder& each : batch)
    if (!each.outcome)
      each.outcome = live(*each.executable, each.seed, {.ledger = each.ledger, .neuronCap = each.neuronCap});
}

}  // namespace neurula
