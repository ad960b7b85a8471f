#include "runtime/world/nursery.hpp"

namespace neurula {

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
