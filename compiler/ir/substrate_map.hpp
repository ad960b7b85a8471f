#pragma once

#include <array>
#include <vector>

#include "compiler/ir/operand.hpp"

namespace neurula::ir {

/// A value for every substrate, `T{}` until it is set. The first few of each kind, which are all that most
/// genomes use, need no allocation. Numbers, receptors, axes and exponents cannot be keys.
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
  static constexpr size_t kKinds = static_cast<size_t>(Kind::None) + 1;
  static constexpr size_t kCommon = 12;

  static size_t position(Operand substrate) {
    NEURULA_ASSERT(static_cast<size_t>(substrate.kind()) < kKinds);
    return substrate.index() * kKinds + (substrate.code() >> 16);
  }

  std::array<T, kKinds * kCommon> common_{};
  std::vector<T> rare_;
};

}  // namespace neurula::ir
