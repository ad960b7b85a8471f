#include "runtime/tasks/episode_cache.hpp"

#include <algorithm>
#include <bit>

#include "runtime/adult/fingerprint.hpp"
#include "runtime/adult/single_adult.hpp"

namespace neurula::control {
namespace {

std::vector<uint32_t> keyOf(const Episode& episode, const adult::Circuit& circuit) {
  std::vector<uint32_t> key = adult::fingerprint(circuit);
  const auto append = [&](double value) {
    for (const uint32_t word : std::bit_cast<std::array<uint32_t, 2>>(value)) key.push_back(word);
  };
  std::ranges::for_each(episode.state(), append);
  append(episode.feltReward());
  append(episode.result().totalReward);
  append(static_cast<double>(episode.result().actions));
  return key;
}

}  // namespace

EpisodeResult EpisodeCache::finish(const Episode& episode, const LaneTrials& circuit) {
  const Ending ending = recallOrLive(episode, circuit);
  if (CaseErrors* errors = circuit.scorer.errors) {
    errors->totals.record({}, {ending.firstOutputs.data(), circuit.circuit.outputs.size()}, errors->cases,
                          errors->firstOutputs.data());
    errors->totals.outputVaried |= ending.outputs.outputVaried;
  }
  return ending.result;
}

EpisodeCache::Ending EpisodeCache::recallOrLive(const Episode& episode, const LaneTrials& circuit) {
  constexpr size_t kMostEntries = 64;
  // A search has many short episodes, which would push the long ones out.
  constexpr uint64_t kFewestActions = 1000;

  Key key = keyOf(episode, circuit.circuit);
  if (const auto found = std::ranges::find(entries_, key, &std::pair<Key, Ending>::first);
      found != entries_.end()) {
    ++hits_;
    return found->second;
  }
  const Ending ending = live(episode, circuit);
  if (ending.result.actions >= episode.result().actions + kFewestActions && !circuit.mustStop()) {
    if (entries_.size() == kMostEntries) entries_.pop_back();
    entries_.emplace_front(std::move(key), ending);
  }
  return ending;
}

EpisodeCache::Ending EpisodeCache::live(Episode episode, const LaneTrials& circuit) {
  const adult::CircuitKernel kernel(circuit.circuit, circuit.backend);
  adult::SingleAdult adult(kernel);
  std::array<float, kMostValues> levels{};
  const std::span outputs(levels.data(), circuit.circuit.outputs.size());
  Ending ending;
  while (!episode.isOver() && !circuit.mustStop()) {
    for (uint32_t step = 0; step < kStepsForAction; ++step)
      adult.step(episode.inputs(), step == 0 ? episode.feltReward() : 0, outputs.data());
    if (!ending.outputs.outputVaried) ending.outputs.record({}, outputs, {}, ending.firstOutputs.data());
    episode.act(outputs);
  }
  ending.result = episode.result();
  return ending;
}

}  // namespace neurula::control
