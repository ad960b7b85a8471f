// Commands that act by chance, for a vector of neurons at once. Highway includes this once for each target.
#if defined(NEURULA_CHANCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NEURULA_CHANCE_INL
#undef NEURULA_CHANCE_INL
#else
#define NEURULA_CHANCE_INL
#endif

#include "runtime/simd/vectors-inl.hpp"
#include "runtime/tissue/rng_key.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Floats rollUnits(const RngKey& rngKey, Ints cells, uint32_t tag, Ints occurrences) {
  return splat(toUnit(rngKey.roll(hn::GetLane(cells), tag, hn::GetLane(occurrences))[0]));
}

#else

using WordTag = hn::RebindToUnsigned<FloatTag>;
using PairTag = hn::Repartition<uint64_t, FloatTag>;
using Pairs = hn::Vec<PairTag>;

/// Philox's four words, each in the low half of a 64-bit lane, which is where a widening multiply reads it.
/// The high halves are never cleared and never read.
struct PhiloxState {
  Pairs x0, x1, x2, x3;

  HWY_INLINE void round(Pairs key0, Pairs key1) {
    const WordTag words;
    const Pairs product0 = hn::MulEven(hn::BitCast(words, x0), hn::Set(words, PHILOX_M4x32_0));
    const Pairs product1 = hn::MulEven(hn::BitCast(words, x2), hn::Set(words, PHILOX_M4x32_1));
    x0 = hn::Xor3(hn::ShiftRight<32>(product1), x1, key0);
    x2 = hn::Xor3(hn::ShiftRight<32>(product0), x3, key1);
    x1 = product1;
    x3 = product0;
  }
};

/// `toUnit(rngKey.roll(...)[0])` in every lane.
HWY_INLINE Floats rollUnits(const RngKey& rngKey, Ints cells, uint32_t tag, Ints occurrences) {
  const WordTag words;
  const PairTag pairs;
  PhiloxState even{hn::Set(pairs, rngKey.step), hn::BitCast(pairs, cells), hn::Set(pairs, tag),
                   hn::BitCast(pairs, occurrences)};
  PhiloxState odd{even.x0, hn::ShiftRight<32>(even.x1), even.x2, hn::ShiftRight<32>(even.x3)};
  Pairs key0 = hn::Set(pairs, rngKey.seed);
  Pairs key1 = hn::Set(pairs, rngKey.seed >> 32);
  HWY_UNROLL(10)
  for (int round = 0; round < 10; ++round) {
    even.round(key0, key1);
    odd.round(key0, key1);
    key0 = hn::Add(key0, hn::Set(pairs, PHILOX_W32_0));
    key1 = hn::Add(key1, hn::Set(pairs, PHILOX_W32_1));
  }
  const auto first = hn::OddEven(hn::BitCast(words, hn::ShiftLeft<32>(odd.x0)), hn::BitCast(words, even.x0));
  return hn::Mul(hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<8>(first))), splat(0x1p-24F));
}

#endif

/// Decides every occurrence of one command in a vector of neurons, and calls `onFired(lanes, numbers)` with
/// the lanes in which some fired and the occurrence's number in each. That returns the lanes that are still
/// `eligible`. Occurrences that are expressed in different lanes share a draw, and a sure one needs none.
template <class Visitor>
HWY_INLINE void rollOccurrences(const RngKey& rngKey, uint32_t tag, const int32_t* cells,
                                std::span<const ir::Row> occurrences, float* const* rows, size_t offset,
                                Mask eligible, Visitor onFired) {
  Ints numbers = splat(-1);
  for (size_t next = 0; next < occurrences.size();) {
    Floats chances = hn::Zero(kFloats);
    for (; next < occurrences.size(); ++next) {
      const Floats chance = hn::IfThenElseZero(eligible, load(rows[occurrences[next]] + offset));
      if (any(hn::And(positive(chance), positive(chances)))) break;
      chances = hn::Or(chances, chance);
    }
    const Mask expressed = positive(chances);
    numbers = choose(expressed, hn::Add(numbers, splat(1)), numbers);
    const bool inDoubt = any(hn::And(expressed, hn::Lt(chances, splat(1.0F))));
    eligible =
        onFired(inDoubt ? hn::Lt(rollUnits(rngKey, load(cells), tag, numbers), chances) : expressed, numbers);
  }
}

}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
