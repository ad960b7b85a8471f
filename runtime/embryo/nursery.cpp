#include "runtime/embryo/nursery.hpp"

#include <xxhash.h>

namespace neurula::embryo {
namespace {

std::pair<uint64_t, uint64_t> fingerprint(const Network& network, uint64_t seed) {
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_128bits_reset(&state);
  const std::array<uint64_t, 2> heading{seed, network.hidden};
  for (const auto bytes :
       {std::as_bytes(std::span<const uint64_t>(heading)), std::as_bytes(std::span(network.links)),
        std::as_bytes(std::span(network.rates)), std::as_bytes(std::span(network.ranges))})
    XXH3_128bits_update(&state, bytes.data(), bytes.size());
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return {hash.low64, hash.high64};
}

double measure(const Claim::Side& side, const Outcome& outcome, const Origin& origin) {
  switch (side.names.empty() ? side.measure : Claim::Measure::Delay) {
    case Claim::Measure::One: return 1;
    case Claim::Measure::Fitness: return outcome.fitness;
    case Claim::Measure::Neurons: return outcome.neurons;
    case Claim::Measure::Synapses: return static_cast<double>(outcome.synapses);
    case Claim::Measure::Epochs: return outcome.learning.epochs;
    case Claim::Measure::Hid1: return outcome.modularity.first;
    case Claim::Measure::Hid2: return outcome.modularity.other;
    case Claim::Measure::Hid12: return outcome.modularity.several;
    default:
      throw origin.error("an embryo has no such measure",
                         "choose from fitness, epochs, neurons, synapses, pHid1, pHid2, pHid12");
  }
}

}  // namespace

std::optional<std::string> failureOf(const Claim& claim, const Outcome& outcome) {
  const auto valueOf = [&](const Claim::Side& side) {
    return side.factor * measure(side, outcome, claim.origin);
  };
  return claim.failure(valueOf(claim.sides[0]), valueOf(claim.sides[1]));
}

Nursery::Nursery(std::shared_ptr<const World> world, ir::SimdLevel level, std::unique_ptr<Learner> learner)
    : world_(std::move(world)),
      embryo_(*world_, level),
      learner_(learner ? std::move(learner) : makeLearner(*world_, level)) {}

Network Nursery::grow(const Executable& executable, uint64_t seed, const Embryo::Watcher& watcher) {
  embryo_.grow(executable.program(), executable.kernel(), seed, watcher);
  return embryo_.network();
}

Learning Nursery::train(const Network& network, uint64_t seed, Curve* curve) {
  constexpr size_t kMostRemembered = 100'000;
  const Network pruned = network.pruned();
  const auto key = fingerprint(pruned, seed);
  if (const auto known = learned_.find(key); known != learned_.end() && curve == nullptr)
    return known->second;
  if (learned_.size() == kMostRemembered) learned_.clear();
  return learned_[key] = embryo::train(*learner_, pruned, *world_, seed, curve);
}

Outcome Nursery::assess(const Network& network, uint64_t seed, Curve* curve) {
  const Learning learning = train(network, seed, curve);
  const auto patterns = static_cast<double>(world_->patterns.size());
  return {(patterns - learning.wrongPatterns) / patterns, learning, network.hidden, network.synapses(),
          Modularity::of(network, *world_)};
}

}  // namespace neurula::embryo
