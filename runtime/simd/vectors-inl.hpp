// The vector types of the current SIMD target. Highway includes this once for each.
#if defined(NEURULA_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURULA_VECTORS_INL
#undef NEURULA_VECTORS_INL
#else
#define NEURULA_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>

#include "compiler/ir/kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, ir::kBlockLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

inline constexpr FloatTag kFloats;
inline constexpr IntTag kInts;
inline constexpr uint32_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Floats load(const float* aligned) { return hn::Load(kFloats, aligned); }
HWY_INLINE Ints load(const int32_t* aligned) { return hn::Load(kInts, aligned); }
HWY_INLINE void store(Floats values, float* aligned) { hn::Store(values, kFloats, aligned); }
HWY_INLINE void store(Ints values, int32_t* aligned) { hn::Store(values, kInts, aligned); }
HWY_INLINE Floats splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Ints splat(int32_t value) { return hn::Set(kInts, value); }

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kFloats, mask); }
HWY_INLINE uint32_t count(Mask mask) { return hn::CountTrue(kFloats, mask); }
HWY_INLINE Mask equal(Ints a, Ints b) { return hn::RebindMask(kFloats, hn::Eq(a, b)); }
HWY_INLINE Mask greater(Ints a, Ints b) { return hn::RebindMask(kFloats, hn::Gt(a, b)); }
HWY_INLINE Mask positive(Floats values) { return hn::Gt(values, hn::Zero(kFloats)); }
HWY_INLINE bool anyBitSet(Floats values) {
  return !hn::AllTrue(kFloats, equal(hn::BitCast(kInts, values), splat(0)));
}
HWY_INLINE Ints choose(Mask mask, Ints then, Ints otherwise) {
  return hn::IfThenElse(hn::RebindMask(kInts, mask), then, otherwise);
}

HWY_INLINE Mask maskFromBits(uint64_t bits) {
  return hn::LoadMaskBits(kFloats, reinterpret_cast<const uint8_t*>(&bits));
}

template <class Visitor>
HWY_INLINE void forEachLane(Mask mask, Visitor visit) {
  uint64_t bits = 0;
  hn::StoreMaskBits(kFloats, mask, reinterpret_cast<uint8_t*>(&bits));
  for (; bits != 0; bits &= bits - 1) visit(static_cast<uint32_t>(std::countr_zero(bits)));
}

/// Moves the lanes of a mask to the front of a vector, in their order. The other lanes mean nothing.
class Packer {
 public:
#if HWY_TARGET == HWY_AVX2
  // Highway's own `Compress` copies its table to the stack in every call.
  HWY_INLINE explicit Packer(Mask mask) {
    static constexpr auto kOrders = [] {
      std::array<std::array<uint8_t, kLanes>, 1U << kLanes> orders{};
      for (uint32_t bits = 0; bits < orders.size(); ++bits)
        for (uint32_t left = bits, next = 0; left != 0; left &= left - 1)
          orders[bits][next++] = std::countr_zero(left);
      return orders;
    }();
    uint8_t bits = 0;
    hn::StoreMaskBits(kFloats, mask, &bits);
    order_ = hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<uint8_t, IntTag>(), kOrders[bits].data()));
  }
  HWY_INLINE Ints operator()(Ints values) const {
    return hn::TableLookupLanes(values, hn::IndicesFromVec(kInts, order_));
  }

 private:
  Ints order_;
#else
  HWY_INLINE explicit Packer(Mask mask) : mask_(mask) {}
  HWY_INLINE Ints operator()(Ints values) const { return hn::Compress(values, hn::RebindMask(kInts, mask_)); }

 private:
  Mask mask_;
#endif
};

/// The machine for `ir::apply`.
struct VectorMachine {
  Floats threshold;

  static Floats zero() { return hn::Zero(kFloats); }
  static Floats one() { return splat(1.0F); }
  static Floats add(Floats a, Floats b) { return hn::Add(a, b); }
  static Floats subtract(Floats a, Floats b) { return hn::Sub(a, b); }
  static Floats multiply(Floats a, Floats b) { return hn::Mul(a, b); }
  static Floats min(Floats a, Floats b) { return hn::Min(a, b); }
  static Floats max(Floats a, Floats b) { return hn::Max(a, b); }
  static Floats ifZero(Floats test, Floats then, Floats otherwise) {
    return hn::IfThenElse(hn::Eq(test, zero()), then, otherwise);
  }
  Floats flush(Floats a) const { return hn::IfThenElseZero(hn::Ge(a, threshold), a); }
};

}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
