#pragma once

#include <algorithm>
#include <array>

#include "evolve/search.hpp"

namespace neurula::evolve {

/// A way to search in one model, as `--method` names it.
struct Method {
  std::string_view name;
  uint32_t defaultIslands;
  uint64_t defaultBudget;
  /// Every setting that it has, with its value after these assignments. Throws `Error` for a bad one.
  std::vector<Assignment> (*settle)(std::span<const Assignment> assignments);
  /// `engine` must outlive the search.
  std::unique_ptr<Search> (*makeSearch)(std::shared_ptr<const Problem> problem, const Engine& engine);
  /// The members of an island's stored state, with the best first. Throws `Error` for a damaged state.
  std::vector<Bytes> (*genotypesOf)(const Bytes& state, bool isOfVersion1) = nullptr;
  /// As `Search::print`. It is null where that depends on the problem.
  std::string (*print)(const Bytes& genotype) = nullptr;
};

/// The place of the setting with this name among `rows`, which must have it.
template <class Settings, size_t count>
constexpr size_t rowOf(const std::array<Setting<Settings>, count>& rows, std::string_view name) {
  return static_cast<size_t>(std::ranges::find(rows, name, &Setting<Settings>::name) - rows.begin());
}

/// The defaults, changed by assignments to the settings in `table`.
template <class Settings>
Settings settingsFrom(const SettingsTable<Settings>& table, std::span<const Assignment> assignments) {
  Settings settings;
  for (const Assignment& assignment : assignments) table.assign(settings, assignment);
  return settings;
}

/// `Method::settle` for the settings in a table.
template <auto table>
std::vector<Assignment> settle(std::span<const Assignment> assignments) {
  return table().valuesOf(settingsFrom(table(), assignments));
}

}  // namespace neurula::evolve
