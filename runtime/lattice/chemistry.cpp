#include "runtime/lattice/chemistry.hpp"

#include <fmt/format.h>

#include <array>
#include <variant>

#include "compiler/ir/primitives.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

struct Setting {
  std::string_view name;
  std::variant<float Chemistry::*, bool Chemistry::*> member;
  float low = 0;
  float high = 1;
  bool highExcluded = false;
};

constexpr auto kSettings = std::to_array<Setting>({
    {"diffusion", &Chemistry::diffusion, 0, 0.5F, true},
    {"field_decay", &Chemistry::fieldDecay, 0, 0.5F},
    {"emission", &Chemistry::emission},
    {"protein_decay", &Chemistry::proteinDecay},
    {"activation_decay", &Chemistry::activationDecay},
    {"decay_only_when_idle", &Chemistry::decayOnlyWhenIdle},
    {"relaxation", &Chemistry::relaxation},
    {"max_weight", &Chemistry::maxWeight, 1, 1e6F},
    {"threshold", &Chemistry::threshold, 1e-12F, ir::kHighestThreshold},
    {"reward_sensor", &Chemistry::rewardSensor},
});

void parseInto(float& target, const Setting& setting, const Assignment& assignment) {
  const std::optional<float> value = parseNumber<float>(assignment.value);
  const bool inRange = value && *value >= setting.low &&
                       (setting.highExcluded ? *value < setting.high : *value <= setting.high);
  if (!inRange) {
    throw assignment.origin.error(fmt::format("`{}` cannot be {}", setting.name, quote(assignment.value)),
                                  fmt::format("give a number in [{}, {}{}", setting.low, setting.high,
                                              setting.highExcluded ? ")" : "]"));
  }
  target = *value + 0.0F;  // -0 becomes 0.
}

void parseInto(bool& target, const Setting& setting, const Assignment& assignment) {
  target = equalsIgnoringCase(assignment.value, "true");
  if (target || equalsIgnoringCase(assignment.value, "false")) return;
  throw assignment.origin.error(fmt::format("`{}` cannot be {}", setting.name, quote(assignment.value)),
                                "give `true` or `false`");
}

}  // namespace

Assignment Assignment::parse(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw Error(fmt::format("the setting {} has no value", quote(text)), "write it as `name=value`");
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

void assign(Chemistry& chemistry, const Assignment& assignment) {
  std::vector<std::string> names;
  for (const Setting& setting : kSettings) {
    if (equalsIgnoringCase(setting.name, assignment.name))
      return std::visit([&](auto member) { parseInto(chemistry.*member, setting, assignment); },
                        setting.member);
    names.emplace_back(setting.name);
  }
  throw assignment.origin.error(fmt::format("there is no setting {}", quote(assignment.name)),
                                suggestion(assignment.name, names));
}

std::vector<Assignment> changesFromDefault(const Chemistry& chemistry) {
  std::vector<Assignment> changes;
  for (const Setting& setting : kSettings) {
    const auto note = [&](auto member) {
      if (chemistry.*member != Chemistry{}.*member)
        changes.push_back({std::string(setting.name), fmt::format("{}", chemistry.*member)});
    };
    std::visit(note, setting.member);
  }
  return changes;
}

}  // namespace neurula
