// Named settings that `--set name=value` and files can change.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <variant>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {

/// A setting's name and a value for it, as the user wrote them.
struct Assignment {
  std::string name;
  std::string value;
  Origin origin;

  /// Reads `name=value`. Throws `Error`.
  static Assignment parse(std::string_view text);
};

/// The range that a numeric setting must lie in.
struct Bounds {
  float low = 0;
  float high = 1;
  bool highExcluded = false;
};

/// These throw `Error` for a value of the wrong form or out of bounds.
void parseValue(const Assignment& assignment, Bounds bounds, float& target);
void parseValue(const Assignment& assignment, Bounds bounds, uint32_t& target);
void parseValue(const Assignment& assignment, Bounds bounds, bool& target);
uint32_t parseChoice(const Assignment& assignment, std::span<const std::string_view> choices);

/// Ties a setting's name to a member of `Owner`.
template <class Owner>
struct Setting {
  std::string_view name;
  std::variant<float Owner::*, uint32_t Owner::*, bool Owner::*> member;
  Bounds bounds;
  std::span<const std::string_view> choices;  ///< For a whole number that is written as one of these names.
};

/// Reads and writes the members of an `Owner` by their settings' names.
template <class Owner>
class SettingsTable {
 public:
  explicit SettingsTable(std::span<const Setting<Owner>> settings) : settings_(settings) {}

  /// Names ignore letter case.
  bool has(std::string_view name) const { return find(name) != settings_.end(); }

  /// Throws `Error` for an unknown name or a bad value.
  void assign(Owner& owner, const Assignment& assignment) const {
    const auto setting = find(assignment.name);
    if (setting == settings_.end()) throw unknown(assignment, names());
    if (!setting->choices.empty()) {
      owner.*std::get<uint32_t Owner::*>(setting->member) = parseChoice(assignment, setting->choices);
      return;
    }
    std::visit([&](auto member) { parseValue(assignment, setting->bounds, owner.*member); }, setting->member);
  }

  /// Every setting, with a value that reads back to the same bits.
  std::vector<Assignment> valuesOf(const Owner& owner) const {
    std::vector<Assignment> values;
    for (const Setting<Owner>& setting : settings_) {
      Assignment& value = values.emplace_back(Assignment{std::string(setting.name)});
      value.value =
          setting.choices.empty()
              ? std::visit([&](auto member) { return fmt::to_string(owner.*member); }, setting.member)
              : std::string(setting.choices[owner.*std::get<uint32_t Owner::*>(setting.member)]);
    }
    return values;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const Setting<Owner>& setting : settings_) all.emplace_back(setting.name);
    return all;
  }

  static Error unknown(const Assignment& assignment, std::span<const std::string> known) {
    return assignment.origin.error(fmt::format("there is no setting {}", quote(assignment.name)),
                                   suggestion(assignment.name, known));
  }

 private:
  auto find(std::string_view name) const {
    return std::ranges::find_if(
        settings_, [&](const Setting<Owner>& setting) { return equalsIgnoringCase(setting.name, name); });
  }

  std::span<const Setting<Owner>> settings_;
};

}  // namespace neurula
