#include "runtime/lattice_life/deferred_steps.hpp"

#include <algorithm>

namespace neurula {
namespace {

/// The limit on the inputs, and on the outputs, that are held at once.
constexpr size_t kMostValues = size_t{1} << 20;

}  // namespace

uint32_t DeferredSteps::mostSteps() const { return kMostValues / std::max<size_t>(actuators_, 1); }

bool DeferredSteps::isFull() const {
  return script_.steps() == mostSteps() || script_.inputs.size() >= kMostValues;
}

uint64_t DeferredSteps::add(const Stimulus& stimulus, uint64_t steps) {
  const uint32_t begin = script_.steps();
  const auto end = static_cast<uint32_t>(std::min<uint64_t>(begin + steps, mostSteps()));
  if (begin > 0 && std::ranges::equal(stimulus.inputs, std::span(script_.inputs).last(sensors_))) {
    script_.ends.back() = end;
  } else {
    script_.ends.push_back(end);
    script_.inputs.insert(script_.inputs.end(), stimulus.inputs.begin(), stimulus.inputs.end());
  }
  if (!stimulus.expected.empty()) {
    scored_.push_back({{begin, end}, stimulus.situation});
    expected_.insert(expected_.end(), stimulus.expected.begin(), stimulus.expected.end());
  }
  return end - begin;
}

void DeferredSteps::live(Organism& organism, Scorer& scorer) {
  if (script_.steps() == 0) return;
  outputs_.resize(script_.steps() * actuators_);
  organism.follow(script_, outputs_);

  Scorer local = scorer;  // A copy can stay in registers.
  for (size_t index = 0; index < scored_.size(); ++index) {
    const auto [steps, situation] = scored_[index];
    const Stimulus stimulus{{}, std::span(expected_).subspan(index * actuators_, actuators_), situation};
    for (size_t step = steps.begin; step < steps.end; ++step)
      local.score(stimulus, std::span(outputs_).subspan(step * actuators_, actuators_));
  }
  if (scored_.empty() || scored_.back().steps.end != script_.steps()) local.tally.lastReward = 0;
  scorer = local;

  script_.ends.clear();
  script_.inputs.clear();
  scored_.clear();
  expected_.clear();
}

}  // namespace neurula
