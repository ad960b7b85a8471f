#include "runtime/embryo/simulator.hpp"

#include <xxhash.h>
#include <bit>

namespace neurula::embryo {
namespace {

std::pair<uint64_t, uint64_t> fingerprint(const Trainee& trainee) {
  const auto& [network, seed] = trainee;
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

}  // namespace

Simulator::Simulator(std::shared_ptr<const World> world, ir::SimdLevel level,
                     std::unique_ptr<Learner> learner)
    : world_(std::move(world)),
      embryo_(*world_, level),
      learner_(learner ? std::move(learner) : makeLearner(*world_, level)) {}

Network Simulator::grow(const Executable& executable, uint64_t seed, const Embryo::Watcher& watcher) {
  embryo_.grow(executable.program(), executable.kernel(), seed, watcher);
  return embryo_.network();
}

std::vector<Learning> Simulator::train(std::span<const Network> networks, std::span<const uint64_t> seeds,
                                       const Training& how) {
  constexpr size_t kMostRemembered = 100'000;
  std::vector<Learning> results(networks.size());
  std::vector<Trainee> unknown;
  std::vector<size_t> places;
  for (size_t index = 0; index < networks.size(); ++index) {
    Trainee trainee{networks[index].pruned(), seeds[index]};
    if (const auto known = learned_.find(fingerprint(trainee));
        known != learned_.end() && how.curve == nullptr) {
      results[index] = known->second;
    } else {
      unknown.push_back(std::move(trainee));
      places.push_back(index);
    }
  }
  if (learned_.size() >= kMostRemembered) learned_.clear();
  for (size_t index = 0; const Learning& learning : embryo::train(*learner_, unknown, *world_, how)) {
    if (!how.isStopped()) learned_[fingerprint(unknown[index])] = learning;
    results[places[index++]] = learning;
  }
  return results;
}

Outcome Simulator::assess(const Network& network, uint64_t seed, const Training& how) {
  const Learning learning = train(network, seed, how);
  const auto patterns = static_cast<double>(world_->patterns.size());
  const auto [first, other, several] = Modularity::of(network, *world_);
  return {.fitness = (patterns - learning.wrongPatterns) / patterns,
          .totalReward = patterns - learning.wrongPatterns,
          .worstError = learning.worstError,
          .neurons = network.hidden,
          .synapses = network.synapses(),
          .steps = world_->settings.growthSteps,
          .scoredSteps = world_->patterns.size(),
          .misses = learning.wrongOutputs,
          .measures = {static_cast<double>(learning.epochs), first, other, several}};
}

void Simulator::live(std::span<LifeRequest> batch, const std::atomic<bool>* stop) {
  for (size_t first = 0; first < batch.size(); first += Learner::kMostAbreast) {
    const std::span group =
        batch.subspan(first, std::min<size_t>(Learner::kMostAbreast, batch.size() - first));
    std::vector<Network> networks;
    std::vector<uint64_t> seeds;
    for (const LifeRequest& request : group) {
      networks.push_back(grow(static_cast<const Executable&>(*request.executable), request.seed));
      seeds.push_back(request.seed);
    }
    train(networks, seeds, {.stop = stop});  // Each life then finds its network known.
    for (size_t index = 0; index < group.size(); ++index) finish(networks[index], group[index], stop);
  }
}

void Simulator::finish(const Network& network, LifeRequest& request, const std::atomic<bool>* stop) {
  request.outcome = assess(network, request.seed, {.stop = stop});
  if (request.query == nullptr) return;
  for (const Claim* claim : request.query->claims) {
    if (std::ranges::any_of(claim->sides, &Claim::Side::needsOrganism))
      throw claim->origin.error(
          "an embryo has no such measure",
          "choose from fitness, worst_error, misses, epochs, neurons, synapses, pHid1, pHid2, pHid12");
  }
  request.findings = world_->judge(*request.query, *request.outcome);
  // The sum of the squared errors changes with any of the trained network's outputs.
  if (request.query->hashesOutputs)
    request.findings.outputHash =
        std::bit_cast<uint64_t>(train(network, request.seed, {.stop = stop}).squaredError);
}

}  // namespace neurula::embryo
