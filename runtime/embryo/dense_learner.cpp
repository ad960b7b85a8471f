// The tuned learner. Weights are dense matrices with masks, and every sum runs down a lane and never across
// lanes, so a vector's width changes no bit. For that, weights between cells are also kept transposed.
#include <utility>

#include "runtime/embryo/trainer.hpp"
#include "runtime/simd/lane_table.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/embryo/dense_learner.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

using embryo::Network;

constexpr uint32_t wholeVectors(uint32_t lanes) { return (lanes + kLanes - 1) / kLanes * kLanes; }

/// 1 / (1 + 2^t), with t split into a whole number and a polynomial's share. It stops short of 0 and 1, which
/// keeps denormals out of the deltas.
HWY_INLINE Floats logistic(Floats x) {
  const Floats t = hn::Min(hn::Max(hn::Mul(x, splat(-1.442695F)), splat(-23.0F)), splat(23.0F));
  const Floats rounder = splat(0x1.8p23F + 127);
  const Floats rounded = hn::Add(t, rounder);
  const Floats f = hn::Sub(t, hn::Sub(rounded, rounder));
  const Floats scale = hn::BitCast(kFloats, hn::ShiftLeft<23>(hn::BitCast(kInts, rounded)));
  const auto line = [&](float slope, float offset) {
    return hn::Add(hn::Mul(f, splat(slope)), splat(offset));
  };
  const Floats square = hn::Mul(f, f);
  const Floats high = hn::Add(line(0.0559220F, 0.2402265F), hn::Mul(square, splat(0.0096666F)));
  const Floats power = hn::Add(line(0.6931210F, 1), hn::Mul(square, high));
  return hn::Div(splat(1.0F), hn::Add(splat(1.0F), hn::Mul(power, scale)));
}

HWY_INLINE Floats slopeAt(Floats activation) { return hn::Mul(activation, hn::Sub(splat(1.0F), activation)); }

/// Calls `body<vectors>(lane)` to cover `width` lanes in groups that fit the registers.
template <class Body>
HWY_INLINE void inGroups(uint32_t width, Body body) {
  uint32_t lane = 0;
  for (; lane + 4 * kLanes <= width; lane += 4 * kLanes) body.template operator()<4>(lane);
  if (lane + 3 * kLanes == width) body.template operator()<3>(lane);
  if (lane + 2 * kLanes == width) body.template operator()<2>(lane);
  if (lane + kLanes == width) body.template operator()<1>(lane);
}

struct Input {
  uint32_t row;
  float value;
};

/// Each row has its weights and then their mask. Rows with no link are left out.
class Matrix {
 public:
  void reset(uint32_t rows, uint32_t lanes) {
    width_ = wholeVectors(lanes);
    table_.reshape(1, 2 * width_ * rows + 1);
    std::fill_n(table_[0], 2 * width_ * rows, 0.0F);
    used_.clear();
  }

  void set(uint32_t index, uint32_t lane, float weight) {
    row(index)[lane] = weight;
    row(index)[width_ + lane] = std::bit_cast<float>(~uint32_t{0});
    if (const auto place = std::ranges::lower_bound(used_, index); place == used_.end() || *place != index)
      used_.insert(place, index);
  }

  uint32_t width() const { return width_; }
  bool isEmpty() const { return used_.empty(); }

  /// Adds the outer product of `rowChanges` and `laneChanges` to the weights. Then writes `start` plus the
  /// rows, each times its factor, to `sums`. Putting a pattern's update off until the next pass halves the
  /// loads.
  HWY_INLINE void updateAndApply(const float* rowChanges, const float* laneChanges, const float* factors,
                                 const float* start, float* sums) {
    inGroups(width_, [&]<size_t vectors>(uint32_t lane)
                         HWY_ATTR { pass<vectors>(lane, rowChanges, laneChanges, factors, start, sums); });
  }

  /// Writes the sum of these rows, each times its value.
  HWY_INLINE void apply(std::span<const Input> inputs, float* sums) {
    inGroups(width_, [&]<size_t vectors>(uint32_t lane) HWY_ATTR {
      std::array<Floats, vectors> totals{};
      for (const auto [index, value] : inputs) {
        const float* weights = row(index) + lane;
        HWY_UNROLL(4)
        for (size_t v = 0; v < vectors; ++v)
          totals[v] = hn::Add(totals[v], hn::Mul(splat(value), load(weights + v * kLanes)));
      }
      for (size_t v = 0; v < vectors; ++v) store(totals[v], sums + lane + v * kLanes);
    });
  }

  /// Adds `steps` to each of these rows, times its value.
  HWY_INLINE void update(std::span<const Input> inputs, const float* steps) {
    inGroups(width_, [&]<size_t vectors>(uint32_t lane) HWY_ATTR {
      std::array<Floats, vectors> changes;
      for (size_t v = 0; v < vectors; ++v) changes[v] = load(steps + lane + v * kLanes);
      float* const first = table_[0] + lane;
      const size_t width = width_;
      for (const auto [index, value] : inputs) {
        HWY_UNROLL(4)
        for (size_t v = 0; v < vectors; ++v)
          adjust(first + 2 * width * index + v * kLanes, width, hn::Mul(splat(value), changes[v]));
      }
    });
  }

 private:
  HWY_INLINE float* row(uint32_t index) { return table_[0] + size_t{2} * width_ * index; }

  /// Returns the new weights.
  HWY_INLINE static Floats adjust(float* weights, size_t width, Floats step) {
    const Floats adjusted = hn::Add(load(weights), hn::And(step, load(weights + width)));
    store(adjusted, weights);
    return adjusted;
  }

  template <size_t vectors>
  HWY_INLINE void pass(uint32_t lane, const float* rowChanges, const float* laneChanges, const float* factors,
                       const float* start, float* sums) {
    std::array<Floats, vectors> totals, changes;
    for (size_t v = 0; v < vectors; ++v) {
      totals[v] = load(start + lane + v * kLanes);
      changes[v] = load(laneChanges + lane + v * kLanes);
    }
    float* const first = table_[0] + lane;
    const size_t width = width_;
    for (const uint32_t index : used_) {
      float* weights = first + 2 * width * index;
      const Floats change = splat(rowChanges[index]);
      const Floats factor = splat(factors[index]);
      HWY_UNROLL(4)
      for (size_t v = 0; v < vectors; ++v) {
        const Floats weight = adjust(weights + v * kLanes, width, hn::Mul(change, changes[v]));
        totals[v] = hn::Add(totals[v], hn::Mul(factor, weight));
      }
    }
    for (size_t v = 0; v < vectors; ++v) store(totals[v], sums + lane + v * kLanes);
  }

  LaneTable<float> table_;
  uint32_t width_ = 0;
  std::vector<uint32_t> used_;
};

class DenseLearner final : public embryo::Learner {
 public:
  explicit DenseLearner(const embryo::World& world)
      : world_(world), outputLanes_(wholeVectors(world.outputs())) {
    const Rows& patterns = world.patterns;
    targets_.reshape(patterns.size(), outputLanes_);
    for (size_t pattern = 0; pattern < patterns.size(); ++pattern) {
      std::vector<Input>& active = inputs_.emplace_back();
      for (uint32_t input = 0; input < world.inputs(); ++input)
        if (const float value = patterns.inputs(pattern)[input]; value != 0) active.push_back({input, value});
      active.push_back({world.inputs(), 1});  // The bias.
      for (uint32_t lane = 0; lane < outputLanes_; ++lane) {
        const float target = lane < world.outputs() ? patterns.expected(pattern)[lane] : 0.5F;
        targets_[pattern][lane] = world.settings.softTargets ? 0.1F + 0.8F * target : target;
      }
    }
  }

  void reset(const Network& network, uint64_t seed) override {
    const uint32_t hidden = network.hidden;
    uint32_t feeders = 0;
    while (feeders < hidden && network.feedsAnOutput(feeders)) ++feeders;
    hiddenLanes_ = wholeVectors(hidden);
    const uint32_t lanes = hiddenLanes_ + outputLanes_;
    signals_.reshape(kSignalRows, lanes);
    for (size_t row = 0; row < kSignalRows; ++row) std::fill_n(signals_[row], lanes, 0.0F);
    const auto laneOf = [&](uint32_t target) {
      return target < hidden ? target : hiddenLanes_ + target - hidden;
    };
    for (uint32_t target = 0; target < network.targets(); ++target)
      signals_[kRates][laneOf(target)] = network.rates[target];

    fromInputs_.reset(network.inputs + 1, lanes);
    lateral_.reset(hidden, feeders);
    lateralBack_.reset(feeders, hidden);
    toOutputs_.reset(feeders, network.outputs);
    toOutputsBack_.reset(network.outputs, feeders);
    drawWeights(network, seed, [&](uint32_t source, uint32_t target, float weight) {
      const uint32_t cell = source - network.inputs;
      if (source < network.inputs || source == network.sources())
        return fromInputs_.set(std::min(source, network.inputs), laneOf(target), weight);
      const uint32_t index = target < hidden ? target : target - hidden;
      (target < hidden ? lateral_ : toOutputs_).set(cell, index, weight);
      (target < hidden ? lateralBack_ : toOutputsBack_).set(index, cell, weight);
    });
  }

  void learn(std::span<const uint32_t> patterns) override {
    for (const uint32_t pattern : patterns) {
      forward(pattern);
      setOutputDeltas(pattern);
      blameFeeders();
      takeSteps(pattern);
    }
  }

  std::span<const float> respond(uint32_t pattern) override {
    forward(pattern);
    if (std::exchange(isUpdatePending_, false)) {
      // That pass updated the weights, and their transposes must follow.
      float* scratch = signals_[kErrors];
      toOutputsBack_.updateAndApply(before(kSteps) + hiddenLanes_, before(kSecondTick), signals_[kZeros],
                                    signals_[kZeros], scratch);
      lateralBack_.updateAndApply(before(kSteps), before(kFirstTick), signals_[kZeros], signals_[kZeros],
                                  scratch);
      std::fill_n(before(kSteps), hiddenLanes_ + outputLanes_, 0.0F);
    }
    return {current(kSecondTick) + hiddenLanes_, world_.outputs()};
  }

 private:
  /// Each has the hidden cells' lanes and then the outputs'. The first three are kept for the pattern before
  /// too.
  enum Signal : uint8_t {
    kFirstTick = 0,
    kSecondTick = 2,
    kSteps = 4,
    kDrives = 6,
    kDeltas,
    kErrors,
    kRates,
    kZeros,
    kSignalRows
  };

  HWY_INLINE float* current(Signal signal) { return signals_[signal + now_]; }
  HWY_INLINE float* before(Signal signal) { return signals_[signal + 1 - now_]; }

  HWY_INLINE static void activate(const float* drives, float* activations, uint32_t lanes) {
    for (uint32_t lane = 0; lane < lanes; lane += kLanes)
      store(logistic(load(drives + lane)), activations + lane);
  }

  /// The outputs come to stand in `kSecondTick`, after the hidden cells.
  HWY_INLINE void forward(uint32_t pattern) {
    float* drives = signals_[kDrives];
    fromInputs_.apply(inputs_[pattern], drives);
    float* first = current(kFirstTick);
    // Without links between hidden cells, the first tick leaves no trace.
    if (!lateral_.isEmpty()) {
      activate(drives, first, hiddenLanes_);
      lateral_.updateAndApply(before(kFirstTick), before(kSteps), first, drives, drives);
    }
    float* second = current(kSecondTick);
    activate(drives, second, lateral_.width());
    drives += hiddenLanes_;
    toOutputs_.updateAndApply(before(kSecondTick), before(kSteps) + hiddenLanes_, second, drives, drives);
    activate(drives, second + hiddenLanes_, outputLanes_);
  }

  HWY_INLINE void setOutputDeltas(uint32_t pattern) {
    const bool isSumSquared = world_.settings.cost == embryo::Settings::kSumSquared;

    for (uint32_t output = 0; output < outputLanes_; output += kLanes) {
      const Floats y = load(current(kSecondTick) + hiddenLanes_ + output);
      const Floats error = hn::Sub(load(targets_[pattern] + output), y);
      store(isSumSquared ? hn::Mul(error, slopeAt(y)) : error, signals_[kDeltas] + hiddenLanes_ + output);
    }
  }

  HWY_INLINE void blameFeeders() {
    float* deltas = signals_[kDeltas];
    float* errors = signals_[kErrors];
    const float* zeros = signals_[kZeros];
    toOutputsBack_.updateAndApply(before(kSteps) + hiddenLanes_, before(kSecondTick), deltas + hiddenLanes_,
                                  zeros, errors);
    for (uint32_t lane = 0; lane < toOutputsBack_.width(); lane += kLanes)
      store(hn::Mul(load(errors + lane), slopeAt(load(current(kSecondTick) + lane))), deltas + lane);
  }

  HWY_INLINE void takeSteps(uint32_t pattern) {
    const float* deltas = signals_[kDeltas];
    float* steps = current(kSteps);
    const float* rates = signals_[kRates];
    const uint32_t width = fromInputs_.width();
    for (uint32_t lane = 0; lane < width; lane += kLanes)
      store(hn::Mul(load(rates + lane), load(deltas + lane)), steps + lane);
    fromInputs_.update(inputs_[pattern], lateral_.isEmpty() ? steps : stepsOverBothTicks());
    now_ = 1 - now_;
    isUpdatePending_ = true;
  }

  /// A hidden cell's weights from the inputs act in both of its ticks.
  HWY_INLINE const float* stepsOverBothTicks() {
    const float* deltas = signals_[kDeltas];
    float* errors = signals_[kErrors];
    lateralBack_.updateAndApply(before(kSteps), before(kFirstTick), deltas, signals_[kZeros], errors);
    for (uint32_t lane = 0; lane < fromInputs_.width(); lane += kLanes) {
      Floats delta = load(deltas + lane);
      if (lane < hiddenLanes_)
        delta = hn::Add(delta, hn::Mul(load(errors + lane), slopeAt(load(current(kFirstTick) + lane))));
      store(hn::Mul(load(signals_[kRates] + lane), delta), errors + lane);
    }
    return errors;
  }

  const embryo::World& world_;
  uint32_t outputLanes_;
  uint32_t hiddenLanes_ = 0;
  std::vector<std::vector<Input>> inputs_;  ///< By pattern: those that are not 0.
  LaneTable<float> targets_;                ///< By pattern: what training aims at.
  LaneTable<float> signals_;
  Matrix fromInputs_, lateral_, lateralBack_, toOutputs_, toOutputsBack_;
  size_t now_ = 0;
  bool isUpdatePending_ = false;
};

std::unique_ptr<embryo::Learner> makeDenseLearner(const embryo::World& world) {
  return std::make_unique<DenseLearner>(world);
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula::embryo {

std::unique_ptr<Learner> makeLearner(const World& world, ir::SimdLevel level) {
  return NEURULA_SIMD_SELECT(level, makeDenseLearner)(world);
}

}  // namespace neurula::embryo
#endif
