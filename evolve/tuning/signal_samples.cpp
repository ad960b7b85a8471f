#include "evolve/tuning/signal_samples.hpp"

#include <algorithm>

#include "support/random.hpp"

namespace neurula::evolve {
namespace {

/// Enough for the correlations of a few hundred signals, and of a few dozen that are drawn at random.
constexpr size_t kMostSamples = 1024, kFewestSamples = 256;

}  // namespace

SignalSamples::SignalSamples(const Rows* rows)
    : rows_(rows), count_(std::clamp(rows == nullptr ? 0 : rows->size(), kFewestSamples, kMostSamples)) {}

std::span<const float> SignalSamples::of(ir::Operand signal) {
  std::vector<float>& samples = known_[signal];
  if (!samples.empty()) return samples;
  const bool isInRows = rows_ != nullptr && rows_->size() > 0 && signal.is(ir::Kind::Receptor) &&
                        signal.source().is(ir::Kind::SensorType);
  // Evenly spaced rows would miss the low bits of a truth table, so every sensor draws the same ones by
  // chance.
  Random random(0, Random::Purpose::Search, isInRows ? 0 : signal.code() + 1);
  for (size_t index = 0; index < count_; ++index) {
    if (isInRows) {
      const size_t row = rows_->size() <= count_ ? index % rows_->size() : random.below(rows_->size());
      samples.push_back(rows_->inputs(row)[signal.source().index()]);
    } else if (signal.substrate().is(ir::Kind::RewardType)) {
      samples.push_back(random.chance(0.25) ? random.unit() : 0);  // A reward is felt for one step.
    } else {
      samples.push_back(index % 2 == 0 ? random.unit() : 1 - samples.back());  // So the mean is just 0.5.
    }
  }
  return samples;
}

std::vector<float> SignalSamples::of(ir::Gene gene) {
  std::vector<float> values(count_, gene.start());
  for (const ir::Item atom : gene.atoms) {
    const ir::Operation& operation = info(atom.op);
    if (operation.role != ir::Role::Arithmetic && operation.role != ir::Role::LevelGuard) continue;
    const ir::Primitive primitive = ir::primitiveOf(operation.combiner);
    const bool isNumber = atom.operand.is(ir::Kind::Number);
    const std::span<const float> levels = isNumber ? std::span<const float>() : of(atom.operand);
    for (size_t index = 0; index < count_; ++index) {
      const float level = isNumber ? atom.operand.value() : levels[index];
      const float value = ir::apply(ir::ScalarMachine(), primitive, values[index], level, level);
      values[index] = operation.complements ? 1 - value : value;
    }
  }
  return values;
}

bool SignalSamples::isBinary(ir::Operand signal) {
  return std::ranges::all_of(of(signal), [](float level) { return level == 0 || level == 1; });
}

Sample summaryOf(std::span<const float> values) {
  Sample summary;
  for (const float value : values) summary.add(value);
  return summary;
}

}  // namespace neurula::evolve
