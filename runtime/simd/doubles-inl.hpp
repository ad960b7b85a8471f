// Doubles in SIMD vectors, for formulas that are also written for one `double`. Highway includes this once
// for each target.
#if defined(NEURULA_DOUBLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURULA_DOUBLES_INL
#undef NEURULA_DOUBLES_INL
#else
#define NEURULA_DOUBLES_INL
#endif

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {

/// Two vectors, so that the processor has a second chain of operations to work on while the first waits.
struct Doubles {
  using Tag = hn::CappedTag<double, ir::kBlockLanes / 2>;
  using FloatsTag = hn::Rebind<float, Tag>;
  using Vector = hn::Vec<Tag>;
  static constexpr uint32_t kHalf = hn::MaxLanes(Tag());
  static constexpr uint32_t kCount = 2 * kHalf;

  Doubles() : Doubles(0.0) {}
  /// The same number in every lane. It is implicit so that formulas can have plain constants.
  Doubles(double value) : low(hn::Set(Tag(), value)), high(low) {}
  Doubles(Vector first, Vector second) : low(first), high(second) {}

  static Doubles load(const double* from) { return {hn::Load(Tag(), from), hn::Load(Tag(), from + kHalf)}; }
  static Doubles load(const float* from) {
    return {hn::PromoteTo(Tag(), hn::Load(FloatsTag(), from)),
            hn::PromoteTo(Tag(), hn::Load(FloatsTag(), from + kHalf))};
  }
  void store(double* to) const {
    hn::Store(low, Tag(), to);
    hn::Store(high, Tag(), to + kHalf);
  }
  void store(float* to) const {
    hn::Store(hn::DemoteTo(FloatsTag(), low), FloatsTag(), to);
    hn::Store(hn::DemoteTo(FloatsTag(), high), FloatsTag(), to + kHalf);
  }

  Vector low, high;
};

inline Doubles operator+(const Doubles& a, const Doubles& b) {
  return {hn::Add(a.low, b.low), hn::Add(a.high, b.high)};
}
inline Doubles operator-(const Doubles& a, const Doubles& b) {
  return {hn::Sub(a.low, b.low), hn::Sub(a.high, b.high)};
}
inline Doubles operator*(const Doubles& a, const Doubles& b) {
  return {hn::Mul(a.low, b.low), hn::Mul(a.high, b.high)};
}
inline Doubles operator/(const Doubles& a, const Doubles& b) {
  return {hn::Div(a.low, b.low), hn::Div(a.high, b.high)};
}

inline Doubles ifGreater(const Doubles& a, const Doubles& b, const Doubles& then, const Doubles& otherwise) {
  return {hn::IfThenElse(hn::Gt(a.low, b.low), then.low, otherwise.low),
          hn::IfThenElse(hn::Gt(a.high, b.high), then.high, otherwise.high)};
}

inline Doubles roundedToFloat(const Doubles& value) {
  return {hn::PromoteTo(Doubles::Tag(), hn::DemoteTo(Doubles::FloatsTag(), value.low)),
          hn::PromoteTo(Doubles::Tag(), hn::DemoteTo(Doubles::FloatsTag(), value.high))};
}

inline Doubles clamp(const Doubles& value, const Doubles& least, const Doubles& most) {
  return {hn::Min(hn::Max(value.low, least.low), most.low),
          hn::Min(hn::Max(value.high, least.high), most.high)};
}

}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
