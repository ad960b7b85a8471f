#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace neurula::ir {

/// The substrates' numbers are part of the model: they key its random draws.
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
  Axis,      ///< A direction of the embryo model's box.
  Exponent,  ///< Of a cell's learning rate, or of the range of its first weights.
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
inline constexpr KindSet kLevels = kCellTypes | kProteins | KindSet{Kind::Transmitter, Kind::Activation};

/// The highest index that a substrate's name may carry.
inline constexpr uint32_t kMaxSubstrateIndex = 4095;

/// What stands in an item's brackets: a substrate, a number in [0, 1], or nothing.
class Operand {
 public:
  constexpr Operand() : Operand(Kind::None) {}
  constexpr explicit Operand(Kind kind, uint32_t index = 0)
      : code_(static_cast<uint32_t>(kind) << 16 | index) {}
  static constexpr Operand number(float value) {
    return fromCode(kNumberBit | std::bit_cast<uint32_t>(value));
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
  constexpr uint32_t code() const { return code_; }

  friend constexpr auto operator<=>(Operand, Operand) = default;

 private:
  static constexpr uint32_t kNumberBit = 1U << 31;
  uint32_t code_;
};

inline constexpr Operand kStem{Kind::StemType};
inline constexpr Operand kDefaultTransmitter{Kind::Transmitter};
inline constexpr Operand kActivation{Kind::Activation};
inline constexpr Operand kRateExponent{Kind::Exponent, 0};
inline constexpr Operand kRangeExponent{Kind::Exponent, 1};
inline constexpr uint32_t kAxes = 6;

/// The canonical spelling: `acpt0`, `eNT`, `0.25`.
std::string spell(Operand operand);

/// "an internal protein".
std::string_view describe(Kind kind);

struct SubstrateName {
  Operand substrate;
  bool overLimit = false;  ///< The name has a substrate's form, but its index is past `kMaxSubstrateIndex`.
};

/// Reads any accepted spelling of a substrate, or of `act`, an axis or an exponent, in any letter case.
std::optional<SubstrateName> parseSubstrate(std::string_view name);

}  // namespace neurula::ir
