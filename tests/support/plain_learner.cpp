#include "tests/support/plain_learner.hpp"

#include <cmath>

namespace neurula::testing {

size_t PlainLearner::reset(std::span<const embryo::Trainee> trainees) {
  network_ = trainees.front().network;
  synapses.clear();
  drawWeights(network_, trainees.front().seed, [&](uint32_t source, uint32_t target, float weight) {
    synapses.push_back({source, target, weight});
  });
  return 1;
}

void PlainLearner::forward(uint32_t pattern) {
  activations_[0].assign(network_.targets(), 0);
  for (int tick = 1; tick <= kTicks; ++tick) {
    std::vector<double>& sent = sent_[tick];
    sent.assign(world_.patterns.inputs(pattern).begin(), world_.patterns.inputs(pattern).end());
    sent.insert(sent.end(), activations_[tick - 1].begin(), activations_[tick - 1].begin() + network_.hidden);
    sent.push_back(1);
    activations_[tick].assign(network_.targets(), 0);
    for (const auto& [source, target, weight] : synapses) activations_[tick][target] += weight * sent[source];
    for (double& activation : activations_[tick]) activation = 1 / (1 + std::exp(-activation));
  }
  outputs_.assign(activations_[kTicks].begin() + network_.hidden, activations_[kTicks].end());
}

double PlainLearner::aimOf(uint32_t pattern, uint32_t output) const {
  const double target = world_.patterns.expected(pattern)[output];
  return world_.settings.softTargets ? 0.1 + 0.8 * target : target;
}

double PlainLearner::cost(uint32_t pattern) {
  forward(pattern);
  double total = 0;
  for (uint32_t output = 0; output < network_.outputs; ++output) {
    const double t = aimOf(pattern, output);
    const double y = activations_[kTicks][network_.hidden + output];
    total += world_.settings.cost == embryo::Settings::kSumSquared
                 ? (t - y) * (t - y) / 2
                 : -t * std::log(y) - (1 - t) * std::log(1 - y);
  }
  return total;
}

std::vector<double> PlainLearner::descent(uint32_t pattern) {
  forward(pattern);
  std::vector<double> deltas(network_.targets());
  for (uint32_t output = 0; output < network_.outputs; ++output) {
    const double y = activations_[kTicks][network_.hidden + output];
    deltas[network_.hidden + output] =
        (aimOf(pattern, output) - y) *
        (world_.settings.cost == embryo::Settings::kSumSquared ? y * (1 - y) : 1);
  }
  std::vector<double> slopes(synapses.size());
  for (int tick = kTicks; tick >= 1; --tick) {
    std::vector<double> earlier(network_.targets());
    for (size_t index = 0; index < synapses.size(); ++index) {
      const auto& [source, target, weight] = synapses[index];
      slopes[index] += deltas[target] * sent_[tick][source];
      if (source >= network_.inputs && source < network_.sources())
        earlier[source - network_.inputs] += weight * deltas[target];
    }
    for (uint32_t cell = 0; cell < network_.hidden; ++cell)
      earlier[cell] *= activations_[tick - 1][cell] * (1 - activations_[tick - 1][cell]);
    deltas = earlier;
  }
  return slopes;
}

void PlainLearner::learn(std::span<const std::vector<uint32_t>> patterns) {
  for (const uint32_t pattern : patterns.front()) {
    const std::vector<double> slopes = descent(pattern);

    for (size_t index = 0; index < synapses.size(); ++index)
      synapses[index].weight += network_.rates[synapses[index].target] * slopes[index];
  }
}

std::span<const float> PlainLearner::respond(size_t /*trainee*/, uint32_t pattern) {
  forward(pattern);
  return outputs_;
}

}  // namespace neurula::testing
