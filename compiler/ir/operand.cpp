#include "compiler/ir/operand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace neurula::ir {
namespace {

struct Spelling {
  std::string_view stem;
  Kind kind;
  bool indexed;
};

/// The first spelling of each kind is the canonical one. The paper also writes a neuron type as `cptN` and
/// `ctpN`.
constexpr std::array<Spelling, 12> kSpellings{{
    {"cpt", Kind::StemType, false},
    {"acpt", Kind::NeuronType, true},
    {"spt", Kind::SensorType, true},
    {"apt", Kind::ActuatorType, true},
    {"rpt", Kind::RewardType, false},
    {"ep", Kind::ExternalProtein, true},
    {"ip", Kind::InternalProtein, true},
    {"NT", Kind::Transmitter, true},
    {"act", Kind::Activation, false},
    {"eNT", Kind::Transmitter, false},
    {"cpt", Kind::NeuronType, true},
    {"ctp", Kind::NeuronType, true},
}};

constexpr uint32_t firstIndex(Kind kind) { return kind == Kind::Transmitter ? 1 : 0; }

}  // namespace

std::string spell(Operand operand) {
  if (operand.is(Kind::None)) return {};
  if (operand.is(Kind::Number)) return fmt::to_string(operand.value());
  if (operand.is(Kind::Receptor)) return "@" + spell(operand.source());
  if (operand == kDefaultTransmitter) return "eNT";
  if (operand == kBodyAxis) return "axis";
  if (operand.is(Kind::Exponent)) return operand == kRateExponent ? "eta" : "rng";
  if (operand.is(Kind::Axis)) return fmt::format("ax{}", operand.index());
  const Spelling& spelling = *std::ranges::find(kSpellings, operand.kind(), &Spelling::kind);
  if (!spelling.indexed) return std::string(spelling.stem);
  return fmt::format("{}{}", spelling.stem, operand.index() - firstIndex(spelling.kind));
}

std::string_view describe(Kind kind) {
  switch (kind) {
    case Kind::StemType: return "the stem cell's type";
    case Kind::NeuronType: return "a neuron type";
    case Kind::SensorType: return "a sensor's type";
    case Kind::ActuatorType: return "an actuator's type";
    case Kind::RewardType: return "the reward sensor's type";
    case Kind::ExternalProtein: return "an external protein";
    case Kind::InternalProtein: return "an internal protein";
    case Kind::Transmitter: return "a neurotransmitter";
    case Kind::Activation: return "the neuron's activation";
    case Kind::Number: return "a number";
    case Kind::Axis: return "an axis";
    case Kind::Exponent: return "an exponent of learning";
    case Kind::Receptor: return "a receptor";
    case Kind::BodyAxis: return "the tissue's axis";
    case Kind::None: break;
  }
  return "nothing";
}

std::optional<SubstrateName> parseSubstrate(std::string_view name) {
  size_t stemLength = name.size();
  while (stemLength > 0 && isDigit(name[stemLength - 1])) --stemLength;
  const std::string_view digits = name.substr(stemLength);
  for (const Spelling& spelling : kSpellings) {
    if (spelling.indexed == digits.empty() || !equalsIgnoringCase(spelling.stem, name.substr(0, stemLength)))
      continue;
    if (!spelling.indexed) return SubstrateName{Operand(spelling.kind)};
    const std::optional<uint32_t> index = parseNumber<uint32_t>(digits);
    if (!index || *index > kMaxSubstrateIndex) return SubstrateName{Operand(spelling.kind), true};
    return SubstrateName{Operand(spelling.kind, *index + firstIndex(spelling.kind))};
  }
  if (equalsIgnoringCase(name, "eta")) return SubstrateName{kRateExponent};
  if (equalsIgnoringCase(name, "rng")) return SubstrateName{kRangeExponent};
  if (const auto axis = parseNumber<uint32_t>(digits);
      name.size() == 3 && axis && *axis < kAxes && equalsIgnoringCase(name.substr(0, 2), "ax"))
    return SubstrateName{Operand(Kind::Axis, *axis)};
  return std::nullopt;
}

bool namesBodyAxis(std::string_view word) { return equalsIgnoringCase(word, "axis"); }

}  // namespace neurula::ir
