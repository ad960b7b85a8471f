#pragma once

#include "runtime/world/setup.hpp"

namespace neurula {

/// A variation on a world file's own setup.
struct Scenario {
  std::string name;
  Setup changes;
};

/// What a model adds to world files.
struct ModelSyntax {
  std::string_view table;  ///< The name of its own table. Each key there becomes one of `Setup::settings`.
  std::vector<std::string> keys;
  /// Throws a located `Error` for a bad value. A list comes with commas between its elements.
  void (*check)(const Assignment&) = nullptr;
  std::span<const std::string_view> measures;  ///< Those that claims may name.
};

/// A world's TOML file, as docs/worlds.md describes it.
struct WorldFile {
  static constexpr int kVersion = 1;

  Path path;
  Setup base;
  std::vector<Scenario> scenarios;
  std::vector<Expectation> expectations;  ///< Those of every scenario, in the file's order.

  /// Throws a located `Error`. Files that the world names are looked for in `folder`. Without one, it may
  /// name none.
  static WorldFile parse(const SourcePtr& source, const std::optional<Path>& folder = std::nullopt,
                         std::span<const ModelSyntax> models = {});

  /// The scenario that holds where none is named: the first, unless the base has a task. Empty for the base.
  std::string_view defaultScenario() const {
    return base.task || scenarios.empty() ? "" : std::string_view(scenarios.front().name);
  }
  /// The setup of a scenario, or of the default for no name, with the expectations that apply to it.
  Setup setupFor(std::string_view scenario, const Origin& origin = {}) const;
  Setup setupFor(const Scenario& scenario) const;
};

}  // namespace neurula
