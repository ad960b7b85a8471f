#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "compiler/ir/operand.hpp"

namespace neurula::ir {

/// A value for every substrate, `T{}` until it is set. The first few of each kind, which are all that most
/// genomes use, need no allocation. Numbers, receptors, exponents and an embryo's axes cannot be keys.
template <class T>
class SubstrateMap {
 public:
  /// A reference stays valid for as long as the map.
  T& operator[](Operand substrate) {
    if (substrate.index() < kCommon) [[likely]]
      return common_[position(substrate)];
    rare_.resize(kKinds * (kMaxSubstrateIndex + 2));
    return rare_[position(substrate)];
  }

  T get(Operand substrate) const {
    if (substrate.index() < kCommon) [[likely]]
      return common_[position(substrate)];
    return rare_.empty() ? T{} : rare_[position(substrate)];
  }

 private:
  /// The kinds up to `None`, and one more for `BodyAxis`.
  static constexpr size_t kKinds = static_cast<size_t>(Kind::None) + 2;
  static constexpr size_t kCommon = 12;

  static size_t position(Operand substrate) {
    NEURULA_ASSERT(substrate.kind() <= Kind::None || substrate == kBodyAxis);
    return substrate.index() * kKinds + std::min<size_t>(substrate.code() >> 16, kKinds - 1);
  }

  std::array<T, kKinds * kCommon> common_{};
  std::vector<T> rare_;
};

}  // namespace neurula::ir
