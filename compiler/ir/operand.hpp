#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "support/assert.hpp"

namespace neurula::ir {

/// What an operand is. These numbers are stored with genomes and key random draws, so a new kind goes last.
enum class Kind : uint8_t {
  StemType,
  NeuronType,
  SensorType,
  ActuatorType,
  RewardType,
  ExternalProtein,
  InternalProtein,
  Transmitter,
  Activation,
  None,
  Number,
  Axis,      ///< A direction in a model whose cells move freely.
  Exponent,  ///< Of a cell's learning rate, or of the range of its first weights.
  Receptor,  ///< The signal that arrives from the cells of one type.
  BodyAxis,  ///< `axis`: a level that falls from the top of a tissue to its bottom, and never changes.
};

class KindSet {
 public:
  constexpr KindSet(std::initializer_list<Kind> kinds) {
    for (const Kind kind : kinds) bits_ |= 1U << static_cast<unsigned>(kind);
  }
  constexpr bool contains(Kind kind) const { return (bits_ >> static_cast<unsigned>(kind) & 1U) != 0; }
  friend constexpr KindSet operator|(KindSet a, KindSet b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  unsigned bits_ = 0;
};

inline constexpr KindSet kNeuronTypes{Kind::StemType, Kind::NeuronType};
inline constexpr KindSet kCellTypes =
    kNeuronTypes | KindSet{Kind::SensorType, Kind::ActuatorType, Kind::RewardType};
inline constexpr KindSet kProteins{Kind::ExternalProtein, Kind::InternalProtein};
inline constexpr KindSet kDiffusing = kCellTypes | KindSet{Kind::ExternalProtein};
/// All that has a level at every site, and so a gradient to follow.
inline constexpr KindSet kFields = kDiffusing | KindSet{Kind::BodyAxis};
/// The substrates and the activation: all that has a level of its own.
inline constexpr KindSet kLevels = kFields | kProteins | KindSet{Kind::Transmitter, Kind::Activation};
/// All that an atom can read in a neuron.
inline constexpr KindSet kReadable = kLevels | KindSet{Kind::Receptor};

/// The highest index that a substrate's name may carry.
inline constexpr uint32_t kMaxSubstrateIndex = 4095;

inline constexpr float kMaxGain = 1'000'000;

/// What stands in an item's brackets: a substrate, a receptor, a number that is not negative, or nothing.
class Operand {
 public:
  constexpr Operand() : Operand(Kind::None) {}
  constexpr explicit Operand(Kind kind, uint32_t index = 0)
      : code_(static_cast<uint32_t>(kind) << 16 | index) {}
  static constexpr Operand number(float value) {
    return fromCode(kNumberBit | std::bit_cast<uint32_t>(value));
  }
  /// The receptor for the cells of a type: `@spt0`.
  static constexpr Operand receptor(Operand source) {
    NEURULA_ASSERT(source.is(kCellTypes) && source.index() <= kMaxSubstrateIndex);
    return Operand(Kind::Receptor, static_cast<uint32_t>(source.kind()) * kIndicesPerKind + source.index());
  }
  static constexpr Operand fromCode(uint32_t code) {
    Operand operand;
    operand.code_ = code;
    return operand;
  }

  constexpr Kind kind() const {
    return (code_ & kNumberBit) != 0 ? Kind::Number : static_cast<Kind>(code_ >> 16);
  }
  constexpr bool is(Kind other) const { return kind() == other; }
  constexpr bool is(KindSet kinds) const { return kinds.contains(kind()); }
  /// `eNT` has index 0, and `NTk` has index k + 1.
  constexpr uint32_t index() const { return code_ & 0xFFFF; }
  constexpr float value() const { return std::bit_cast<float>(code_ & ~kNumberBit); }
  /// A receptor's cell type.
  constexpr Operand source() const {
    NEURULA_ASSERT(is(Kind::Receptor));
    return Operand(static_cast<Kind>(index() / kIndicesPerKind), index() % kIndicesPerKind);
  }
  /// The substrate that is named: a receptor's cell type, and otherwise the operand itself.
  constexpr Operand substrate() const { return is(Kind::Receptor) ? source() : *this; }
  /// The operand as it is stored.
  constexpr uint32_t code() const { return code_; }

  friend constexpr bool operator==(Operand a, Operand b) { return a.code_ == b.code_; }
  friend constexpr auto operator<=>(Operand, Operand) = default;

 private:
  static constexpr uint32_t kNumberBit = 1U << 31;
  /// A receptor's index holds both the kind and the index of its cell type.
  static constexpr uint32_t kIndicesPerKind = 4096;
  static_assert(kMaxSubstrateIndex < kIndicesPerKind);

  uint32_t code_;
};

inline constexpr Operand kStem{Kind::StemType};
inline constexpr Operand kDefaultTransmitter{Kind::Transmitter};
inline constexpr Operand kActivation{Kind::Activation};
inline constexpr Operand kBodyAxis{Kind::BodyAxis};
inline constexpr Operand kRateExponent{Kind::Exponent, 0};
inline constexpr Operand kRangeExponent{Kind::Exponent, 1};
inline constexpr uint32_t kAxes = 6;

/// The canonical spelling: `acpt0`, `eNT`, `@spt0`, `0.25`.
std::string spell(Operand operand);

/// The kind in words, such as "an internal protein".
std::string_view describe(Kind kind);

struct SubstrateName {
  Operand substrate;
  bool overLimit = false;  ///< The name has a substrate's form, but its index is past `kMaxSubstrateIndex`.
};

/// Reads any accepted spelling of a substrate, or of `act`, an axis or an exponent, in any letter case.
std::optional<SubstrateName> parseSubstrate(std::string_view name);

/// Whether the word is `axis`, in any letter case. `parseSubstrate` leaves that word out, because a `let` or
/// a world may give it another meaning.
bool namesBodyAxis(std::string_view word);

}  // namespace neurula::ir
