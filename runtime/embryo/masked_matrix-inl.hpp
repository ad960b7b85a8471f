// The weights of embryos' networks. Highway includes this once for each target.
//
// Several networks may stand `abreast`: the lanes then hold their first units, then their second ones, and so
// on.
#if defined(NEURULA_MASKED_MATRIX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURULA_MASKED_MATRIX_INL
#undef NEURULA_MASKED_MATRIX_INL
#else
#define NEURULA_MASKED_MATRIX_INL
#endif

#include "runtime/simd/lane_table.hpp"
#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {

constexpr uint32_t wholeVectors(uint32_t lanes) { return (lanes + kLanes - 1) / kLanes * kLanes; }

/// Repeats one unit's values, of which there is one for each network, across a vector.
template <uint32_t abreast>
HWY_INLINE Floats repeated(const float* values, uint32_t unit) {
  static_assert(abreast == 1 || abreast == 4);
  return abreast == 1 ? splat(values[unit]) : hn::LoadDup128(kFloats, values + size_t{abreast} * unit);
}

/// The lanes of one of the networks.
template <uint32_t abreast>
HWY_INLINE Mask lanesOf(uint32_t network) {
  return equal(hn::And(hn::Iota(kInts, 0), splat(int32_t{abreast - 1})),
               splat(static_cast<int32_t>(network)));
}

/// Calls `body<vectors>(lane)` to cover `width` lanes in groups that fit the registers.
template <class Body>
HWY_INLINE void inGroups(uint32_t width, Body body) {
  uint32_t lane = 0;
  for (; lane + 4 * kLanes <= width; lane += 4 * kLanes) body.template operator()<4>(lane);
  if (lane + 3 * kLanes == width) body.template operator()<3>(lane);
  if (lane + 2 * kLanes == width) body.template operator()<2>(lane);
  if (lane + kLanes == width) body.template operator()<1>(lane);
}

/// An input that is not 0.
struct ActiveInput {
  uint32_t row;
  float value;
};

/// What each network is being shown.
template <uint32_t abreast>
using ActiveInputs = std::array<std::span<const ActiveInput>, abreast>;

/// Calls `visit(row, values)` for each input, with its value in the lanes of its network and 0 in the others.
template <uint32_t abreast, class Visitor>
HWY_INLINE void forEachInput(const ActiveInputs<abreast>& inputs, Visitor visit) {
  for (uint32_t network = 0; network < abreast; ++network) {
    const Mask own = lanesOf<abreast>(network);
    for (const auto [row, value] : inputs[network])
      visit(row, abreast == 1 ? splat(value) : hn::IfThenElseZero(own, splat(value)));
  }
}

/// Each row has its weights and then their mask. Rows with no link are left out.
class MaskedMatrix {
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
  template <uint32_t abreast>
  HWY_INLINE void updateAndApply(const float* rowChanges, const float* laneChanges, const float* factors,
                                 const float* start, float* sums) {
    inGroups(width_, [&]<size_t vectors>(uint32_t lane) HWY_ATTR {
      pass<abreast, vectors>(lane, rowChanges, laneChanges, factors, start, sums);
    });
  }

  /// Writes the sum of these rows, each times its value.
  template <uint32_t abreast>
  HWY_INLINE void apply(const ActiveInputs<abreast>& inputs, float* sums) {
    inGroups(width_, [&]<size_t vectors>(uint32_t lane) HWY_ATTR {
      std::array<Floats, vectors> totals{};
      forEachInput<abreast>(inputs, [&](uint32_t index, Floats values) HWY_ATTR {
        const float* weights = row(index) + lane;
        HWY_UNROLL(4)
        for (size_t v = 0; v < vectors; ++v)
          totals[v] = hn::Add(totals[v], hn::Mul(values, load(weights + v * kLanes)));
      });
      for (size_t v = 0; v < vectors; ++v) store(totals[v], sums + lane + v * kLanes);
    });
  }

  /// Adds `steps` to each of these rows, times its value.
  template <uint32_t abreast>
  HWY_INLINE void update(const ActiveInputs<abreast>& inputs, const float* steps) {
    inGroups(width_, [&]<size_t vectors>(uint32_t lane) HWY_ATTR {
      std::array<Floats, vectors> changes;
      for (size_t v = 0; v < vectors; ++v) changes[v] = load(steps + lane + v * kLanes);
      float* const first = table_[0] + lane;
      const size_t width = width_;
      forEachInput<abreast>(inputs, [&](uint32_t index, Floats values) HWY_ATTR {
        HWY_UNROLL(4)
        for (size_t v = 0; v < vectors; ++v)
          adjust(first + 2 * width * index + v * kLanes, width, hn::Mul(values, changes[v]));
      });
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

  template <uint32_t abreast, size_t vectors>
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
      const Floats change = repeated<abreast>(rowChanges, index);
      const Floats factor = repeated<abreast>(factors, index);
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

}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
