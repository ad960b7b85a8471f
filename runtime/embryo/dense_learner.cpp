// The tuned learner. Weights are dense matrices with masks, and every sum runs down a lane and never across
// lanes, so a vector's width changes no bit. For that, weights between cells are also kept transposed.
#include <optional>
#include <utility>

#include "runtime/embryo/trainer.hpp"
#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/embryo/dense_learner.cpp"
#include <hwy/foreach_target.h>

#include "runtime/embryo/masked_matrix-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

using embryo::Network;
using embryo::Trainee;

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

/// A vector of one lane has no room for several networks.
constexpr uint32_t kAbreast = kLanes < embryo::Learner::kMostAbreast ? 1 : embryo::Learner::kMostAbreast;

uint32_t feedersIn(const Network& network) {
  uint32_t feeders = 0;
  while (feeders < network.hidden && network.feedsAnOutput(feeders)) ++feeders;
  return feeders;
}

/// How many of the first trainees to train abreast. Each has its own order of patterns, and so still needs
/// its own pass over the inputs' weights: sharing vectors pays only where one network leaves most of them
/// empty.
size_t countAbreast(std::span<const Trainee> trainees) {
  constexpr double kCostOfSharedLane = 1.2;
  const uint32_t outputs = trainees.front().network.outputs;
  uint32_t hidden = 0, lanesApart = 0;
  size_t count = 1;
  for (size_t index = 0; index < std::min<size_t>(kAbreast, trainees.size()); ++index) {
    hidden = std::max(hidden, trainees[index].network.hidden);
    lanesApart += wholeVectors(trainees[index].network.hidden) + wholeVectors(outputs);
    if (kCostOfSharedLane * (wholeVectors(kAbreast * hidden) + wholeVectors(kAbreast * outputs)) < lanesApart)
      count = index + 1;
  }
  return count;
}

class DenseLearner final : public embryo::Learner {
 public:
  explicit DenseLearner(const embryo::World& world) : world_(world), outputs_(world.outputs()) {
    for (size_t pattern = 0; pattern < world.patterns.size(); ++pattern) {
      std::vector<ActiveInput>& active = inputs_.emplace_back();
      for (uint32_t input = 0; input < world.inputs(); ++input)
        if (const float value = world.patterns.inputs(pattern)[input]; value != 0)
          active.push_back({input, value});
      active.push_back({world.inputs(), 1});  // The bias.
    }
  }

  size_t reset(std::span<const Trainee> waiting) override {
    const std::span trainees = waiting.first(countAbreast(waiting));
    abreast_ = trainees.size() == 1 ? 1 : kAbreast;
    uint32_t hidden = 0, feeders = 0;
    for (const Trainee& trainee : trainees) {
      hidden = std::max(hidden, trainee.network.hidden);
      feeders = std::max(feeders, feedersIn(trainee.network));
    }
    hiddenLanes_ = wholeVectors(abreast_ * hidden);
    outputLanes_ = wholeVectors(abreast_ * world_.outputs());
    const uint32_t lanes = hiddenLanes_ + outputLanes_;
    signals_.reshape(kSignalRows, lanes);
    for (size_t row = 0; row < kSignalRows; ++row) std::fill_n(signals_[row], lanes, 0.0F);
    fromInputs_.reset(world_.inputs() + 1, lanes);
    lateral_.reset(hidden, abreast_ * feeders);
    lateralBack_.reset(feeders, abreast_ * hidden);
    toOutputs_.reset(feeders, abreast_ * world_.outputs());
    toOutputsBack_.reset(world_.outputs(), abreast_ * feeders);
    for (uint32_t index = 0; index < trainees.size(); ++index) place(trainees[index], index);
    if (!targets()) listTargets();
    return trainees.size();
  }

  void learn(std::span<const std::vector<uint32_t>> patterns) override {
    return abreast_ == 1 ? learnAbreast<1>(patterns) : learnAbreast<kAbreast>(patterns);
  }

  std::span<const float> respond(size_t trainee, uint32_t pattern) override {
    const float* outputs =
        abreast_ == 1 ? respondAbreast<1>(trainee, pattern) : respondAbreast<kAbreast>(trainee, pattern);
    for (size_t output = 0; output < outputs_.size(); ++output)
      outputs_[output] = outputs[output * abreast_ + trainee];
    return outputs_;
  }

 private:
  /// The rows of `signals_`, each with the hidden cells' lanes and then the outputs'. The first three signals
  /// have two rows, which take turns as this pattern's and the one before's. `kErrors` holds nothing between
  /// passes.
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

  /// Gives the lanes of the `index`th network their rates and first weights.
  void place(const Trainee& trainee, uint32_t index) {
    const Network& network = trainee.network;
    const auto laneOfUnit = [&](uint32_t unit) { return unit * abreast_ + index; };
    const auto laneOf = [&](uint32_t target) {
      return target < network.hidden ? laneOfUnit(target)
                                     : hiddenLanes_ + laneOfUnit(target - network.hidden);
    };
    for (uint32_t target = 0; target < network.targets(); ++target)
      signals_[kRates][laneOf(target)] = network.rates[target];
    drawWeights(network, trainee.seed, [&](uint32_t source, uint32_t target, float weight) {
      if (source < network.inputs || source == network.sources())
        return fromInputs_.set(std::min(source, network.inputs), laneOf(target), weight);
      const bool isHidden = target < network.hidden;
      const uint32_t from = source - network.inputs;
      const uint32_t to = isHidden ? target : target - network.hidden;
      (isHidden ? lateral_ : toOutputs_).set(from, laneOfUnit(to), weight);
      (isHidden ? lateralBack_ : toOutputsBack_).set(to, laneOfUnit(from), weight);
    });
  }

  /// By pattern: what training aims at, in the outputs' lanes.
  std::optional<LaneTable<float>>& targets() { return abreast_ == 1 ? targetsAlone_ : targetsAbreast_; }

  void listTargets() {
    LaneTable<float>& table = targets().emplace();
    table.reshape(world_.patterns.size(), outputLanes_);
    for (size_t pattern = 0; pattern < world_.patterns.size(); ++pattern) {
      for (uint32_t lane = 0; lane < outputLanes_; ++lane) {
        const uint32_t output = lane / abreast_;
        const float target = output < world_.outputs() ? world_.patterns.expected(pattern)[output] : 0.5F;
        table[pattern][lane] = world_.settings.softTargets ? 0.1F + 0.8F * target : target;
      }
    }
  }

  template <uint32_t abreast>
  void learnAbreast(std::span<const std::vector<uint32_t>> patterns) {
    const LaneTable<float>& table = targets().value();
    ActiveInputs<abreast> inputs;
    std::array<const float*, abreast> aims;
    aims.fill(table[0]);
    for (size_t turn = 0; turn < patterns.front().size(); ++turn) {
      for (size_t index = 0; index < abreast && index < patterns.size(); ++index) {
        inputs[index] = inputs_[patterns[index][turn]];
        aims[index] = table[patterns[index][turn]];
      }
      forward<abreast>(inputs);
      setOutputDeltas<abreast>(aims);
      blameFeeders<abreast>();
      takeSteps<abreast>(inputs);
    }
  }

  /// Returns the outputs' lanes.
  template <uint32_t abreast>
  const float* respondAbreast(size_t trainee, uint32_t pattern) {
    ActiveInputs<abreast> inputs;
    inputs[trainee] = inputs_[pattern];
    forward<abreast>(inputs);
    if (std::exchange(isUpdatePending_, false)) {
      // That pass updated the weights, and their transposes must follow.
      float* scratch = signals_[kErrors];
      const float* zeros = signals_[kZeros];
      toOutputsBack_.updateAndApply<abreast>(before(kSteps) + hiddenLanes_, before(kSecondTick), zeros, zeros,
                                             scratch);
      lateralBack_.updateAndApply<abreast>(before(kSteps), before(kFirstTick), zeros, zeros, scratch);
      std::fill_n(before(kSteps), hiddenLanes_ + outputLanes_, 0.0F);
    }
    return current(kSecondTick) + hiddenLanes_;
  }

  HWY_INLINE float* current(Signal signal) { return signals_[signal + now_]; }
  HWY_INLINE float* before(Signal signal) { return signals_[signal + 1 - now_]; }

  HWY_INLINE static void activate(const float* drives, float* activations, uint32_t lanes) {
    for (uint32_t lane = 0; lane < lanes; lane += kLanes)
      store(logistic(load(drives + lane)), activations + lane);
  }

  /// The outputs come to stand in `kSecondTick`, after the hidden cells.
  template <uint32_t abreast>
  HWY_INLINE void forward(const ActiveInputs<abreast>& inputs) {
    float* drives = signals_[kDrives];
    fromInputs_.apply<abreast>(inputs, drives);
    float* first = current(kFirstTick);
    // Without links between hidden cells, the first tick leaves no trace.
    if (!lateral_.isEmpty()) {
      activate(drives, first, hiddenLanes_);
      lateral_.updateAndApply<abreast>(before(kFirstTick), before(kSteps), first, drives, drives);
    }
    float* second = current(kSecondTick);
    activate(drives, second, lateral_.width());
    drives += hiddenLanes_;
    toOutputs_.updateAndApply<abreast>(before(kSecondTick), before(kSteps) + hiddenLanes_, second, drives,
                                       drives);
    activate(drives, second + hiddenLanes_, outputLanes_);
  }

  template <uint32_t abreast>
  HWY_INLINE void setOutputDeltas(const std::array<const float*, abreast>& aims) {
    const bool isSumSquared = world_.settings.cost == embryo::Settings::kSumSquared;
    for (uint32_t output = 0; output < outputLanes_; output += kLanes) {
      const Floats y = load(current(kSecondTick) + hiddenLanes_ + output);
      Floats aim = load(aims[0] + output);
      for (uint32_t index = 1; index < abreast; ++index)
        aim = hn::IfThenElse(lanesOf<abreast>(index), load(aims[index] + output), aim);
      const Floats error = hn::Sub(aim, y);
      store(isSumSquared ? hn::Mul(error, slopeAt(y)) : error, signals_[kDeltas] + hiddenLanes_ + output);
    }
  }

  template <uint32_t abreast>
  HWY_INLINE void blameFeeders() {
    float* deltas = signals_[kDeltas];
    float* errors = signals_[kErrors];
    const float* zeros = signals_[kZeros];
    toOutputsBack_.updateAndApply<abreast>(before(kSteps) + hiddenLanes_, before(kSecondTick),
                                           deltas + hiddenLanes_, zeros, errors);
    for (uint32_t lane = 0; lane < toOutputsBack_.width(); lane += kLanes)
      store(hn::Mul(load(errors + lane), slopeAt(load(current(kSecondTick) + lane))), deltas + lane);
  }

  template <uint32_t abreast>
  HWY_INLINE void takeSteps(const ActiveInputs<abreast>& inputs) {
    const float* deltas = signals_[kDeltas];
    float* steps = current(kSteps);
    const float* rates = signals_[kRates];
    const uint32_t width = fromInputs_.width();
    for (uint32_t lane = 0; lane < width; lane += kLanes)
      store(hn::Mul(load(rates + lane), load(deltas + lane)), steps + lane);
    fromInputs_.update<abreast>(inputs, lateral_.isEmpty() ? steps : stepsOverBothTicks<abreast>());
    now_ = 1 - now_;
    isUpdatePending_ = true;
  }

  /// A hidden cell's weights from the inputs act in both of its ticks.
  template <uint32_t abreast>
  HWY_INLINE const float* stepsOverBothTicks() {
    const float* deltas = signals_[kDeltas];
    float* errors = signals_[kErrors];
    lateralBack_.updateAndApply<abreast>(before(kSteps), before(kFirstTick), deltas, signals_[kZeros],
                                         errors);
    for (uint32_t lane = 0; lane < fromInputs_.width(); lane += kLanes) {
      Floats delta = load(deltas + lane);
      if (lane < hiddenLanes_)
        delta = hn::Add(delta, hn::Mul(load(errors + lane), slopeAt(load(current(kFirstTick) + lane))));
      store(hn::Mul(load(signals_[kRates] + lane), delta), errors + lane);
    }
    return errors;
  }

  const embryo::World& world_;
  std::vector<std::vector<ActiveInput>> inputs_;  ///< By pattern.
  std::optional<LaneTable<float>> targetsAlone_, targetsAbreast_;
  std::vector<float> outputs_;
  uint32_t abreast_ = 1;  ///< How many networks the lanes have room for.
  uint32_t hiddenLanes_ = 0, outputLanes_ = 0;
  LaneTable<float> signals_;
  MaskedMatrix fromInputs_, lateral_, lateralBack_, toOutputs_, toOutputsBack_;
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
