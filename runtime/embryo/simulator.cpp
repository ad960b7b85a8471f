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

Outcome Simulator::outcomeOf(const Network& network, const Learning& learning) const {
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
    for (const LifeRequest& request : group)
      networks.push_back(grow(static_cast<const Executable&>(*request.executable), request.seed));
    finish(networks, group, stop);
  }
}

void Simulator::finish(std::span<const Network> networks, std::span<LifeRequest> batch,
                       const std::atomic<bool>* stop) {
  std::vector<uint64_t> seeds(batch.size());
  std::ranges::transform(batch, seeds.begin(), &LifeRequest::seed);
  const std::vector<Learning> learned = train(networks, seeds, {.stop = stop});
  for (size_t index = 0; index < batch.size(); ++index) {
    LifeRequest& request = batch[index];
    request.outcome = outcomeOf(networks[index], learned[index]);
    if (request.query != nullptr) request.findings = answer(*request.query, *request.outcome, learned[index]);
  }
}

LifeFindings Simulator::answer(const LifeQuery& query, const Outcome& outcome,
                               const Learning& learning) const {
  for (const Claim* claim : query.claims) {
    if (std::ranges::any_of(claim->sides, &Claim::Side::needsOrganism))
      throw claim->origin.error(
          "an embryo has no such measure",
          "choose from fitness, worst_error, misses, epochs, neurons, synapses, pHid1, pHid2, pHid12");
  }
  LifeFindings findings = world_->judge(query, outcome);
  // The sum of the squared errors changes with any of the trained network's outputs.
  if (query.hashesOutputs) findings.outputHash = std::bit_cast<uint64_t>(learning.squaredError);
  return findings;
}

}  // namespace neurula::embryo
