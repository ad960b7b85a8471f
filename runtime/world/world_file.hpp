#pragma once

#include "runtime/world/claim.hpp"
#include "runtime/world/world.hpp"

namespace neurula {

/// A variation on a world file's own setup.
struct Scenario {
  std::string name;
  Setup changes;
};

/// What `neurula test` checks: that in enough of some lives, all of the claims hold.
struct Expectation {
  static constexpr uint64_t kMostSeeds = 1'000'000;

  std::string name;
  std::string scenario;  ///< Empty for the world's default.
  std::vector<Claim> claims;
  /// The labels of genes, without any one of which it must fail.
  std::vector<std::pair<std::string, Origin>> needs;
  uint64_t seeds = 100;
  double share = 1;
};

/// A world's TOML file, as docs/worlds.md describes it.
struct WorldFile {
  static constexpr int kVersion = 1;

  Path path;
  Setup base;
  std::vector<Scenario> scenarios;
  std::vector<Expectation> expectations;

  /// These throw a located `Error`. Files that the world names are looked for in `folder`. Without one, it
  /// may name none.
  static WorldFile parse(const SourcePtr& source, const std::optional<Path>& folder = std::nullopt);
  static WorldFile read(const Path& path);

  /// With no name, it is the base, or the first scenario where the base has no task.
  Setup setupFor(std::string_view scenario, const Origin& origin = {}) const;
};

}  // namespace neurula
